display_information:
  name: nightwiki
  description: Keeps the team's wiki current and posts a morning digest.
features:
  bot_user:
    display_name: nightwiki
    always_online: false
  app_home:
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
oauth_config:
  scopes:
    bot:
      - channels:read # list public channels
      - channels:history # read their messages and threads
      - channels:join # join the configured public channels
      - groups:read # see the private channels that the app is invited to
      - groups:history # read those named in private_channels, and replies to a digest in one
      - users:read # show people by name
      - users:read.email # recognise the same person in other sources
      - usergroups:read # show user groups by name
      - reactions:read # read reactions
      - chat:write # post the digest
      - im:write # open a direct message with one person
      - im:history # read replies in the app's own direct messages
settings:
  org_deploy_enabled: false
  socket_mode_enabled: false
  token_rotation_enabled: false
