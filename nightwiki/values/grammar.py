"""The little English that tells a counted noun from the rest of a sentence."""

from nightwiki.values.scanning import words

FUNCTION_WORDS = words(
    """a about above across after again against ago all almost already also always am an and another any anyway are
    around as at away back be because been before being below besides between both but by can cannot could did do does
    doing done down during each either else etc even ever every except for from had has have he her here hers his how
    however i if in including instead into is isn it its itself just later latest let lets like max maybe may me might
    min minus must my never next no nor not now of off ok okay on once only onwards or otherwise our ours out over per
    perhaps please pls plus rather since should so sometimes soon still than thanks that the their theirs them then
    there these they this those though through thus till to today tomorrow tonight too towards under unless
    until up us versus very via vs was we were what when where whereas whether which while who why will with within
    without won would yes yesterday yet you your yours don doesn didn
    adds appears applies breaks brings causes comes contains depends exists fails feels fits gets gives goes happens
    helps holds includes introduces is keeps looks makes means needs provides remains requires says seems shows sounds
    stands starts stays suits supports takes uses wants works"""
)
LABELS = words(
    """step phase sprint section chapter part page line lines figure fig table row column col item option room floor
    issue ticket pr bug id no number rfc iso port error code status http exit question case appendix slide round week
    day tier stage level rule clause article note point bip cve kep pid job commit suite apt ext zip"""
)
"""A number after one of these says which, not how many."""

_IRREGULAR = {"people": "person", "children": "child", "men": "man", "women": "woman", "staff": "staff"}
_IRREGULAR |= {"series": "series", "criteria": "criterion", "indices": "index", "caches": "cache", "cookies": "cookie"}
_IRREGULAR |= {"statuses": "status", "buses": "bus", "shelves": "shelf", "cpus": "cpu", "gpus": "gpu", "skus": "sku"}


def is_plural(word: str) -> bool:
    return word in _IRREGULAR or (len(word) > 2 and word[-1] == "s" and not word.endswith(("ss", "us", "sis")))


def singular(word: str) -> str:
    if not is_plural(word):
        return word
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "xes", "ches", "shes")) else word[:-1]
