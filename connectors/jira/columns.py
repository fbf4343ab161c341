"""What the columns of a Jira CSV mean. Headers are in the language of whoever exported it."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from connectors.jira.fields import BLOCKED_BY, SPRINT, custom_name

# English, Spanish, German, French, Portuguese, Italian, Dutch, Polish and Russian. Capitalised roles are fields.
_HEADERS = {
    "key": "issue key|key|work item key|clave de incidencia|clave de la incidencia|clave|clave de actividad"
    "|vorgangsschlüssel|schlüssel|clé de ticket|clé du ticket|clé de la demande|clé|chave da item|chave do item"
    "|chave da pendência|chave|chiave ticket|chiave|issuecode|issue-sleutel|klucz zgłoszenia|ключ задачи|ключ проблемы",
    "id": "issue id|work item id|id de la incidencia|id de incidencia|vorgangs-id|id de ticket|id du ticket"
    "|id da item|id do item|id ticket|identyfikator zgłoszenia|id zgłoszenia|идентификатор задачи",
    "summary": "summary|resumen|zusammenfassung|résumé|resumo|riepilogo|samenvatting|podsumowanie|тема",
    "description": "description|descripción|beschreibung|descrição|descrizione|beschrijving|omschrijving|opis|описание",
    "created": "created|creada|creado|erstellt|création|créé|criado|creati|creato|aangemaakt|utworzono|создано",
    "updated": "updated|actualizada|actualizado|aktualisiert|mise à jour|mis à jour|atualizado|atualizado(a)"
    "|aggiornato|bijgewerkt|zaktualizowano|обновлено",
    "resolved": "resolved|resuelta|resuelto|erledigt|résolu|résolue|resolvido|risolti|risolto|opgelost|rozwiązano",
    "reporter": "reporter|informador|autor|berichterstatter|rapporteur|relator|richiedente|melder|zgłaszający|автор",
    "creator": "creator|creador|ersteller|créateur|criador|autore|maker|twórca|создатель",
    "watchers": "watchers|observadores|beobachter|observateurs|osservatori|volgers|obserwatorzy|наблюдатели",
    "lead": "project lead|space owner|responsable del proyecto|projektleitung|chef de projet|líder do projeto",
    "comment": "comment|comments|comentario|comentarios|comentar|kommentar|kommentare|commentaire|commentaires"
    "|comentário|comentários|commento|opmerking|reactie|komentarz|комментарий",
    "security": "security level|nivel de seguridad|sicherheitsstufe|niveau de sécurité|nível de segurança"
    "|livello di sicurezza|beveiligingsniveau|poziom zabezpieczeń|poziom bezpieczeństwa|уровень безопасности",
    "category": "status category|categoría de estado|statuskategorie|catégorie d'état|categoria do status"
    "|categoria di stato|statuscategorie|kategoria statusu|категория статуса",
    "parent": "parent key|parent|parent id|clave principal|principal|übergeordnet|pai|bovenliggend",
    "parent summary": "parent summary",
    "Type": "issue type|work type|type|tipo de incidencia|vorgangstyp|type de ticket|tipo de item|tipo ticket"
    "|issuetype|typ zgłoszenia|тип задачи",
    "Status": "status|estado|état|stato|статус",
    "Resolution": "resolution|resolución|lösung|résolution|resolução|risoluzione|oplossing|rozwiązanie|решение",
    "Priority": "priority|prioridad|priorität|priorité|prioridade|priorità|prioriteit|priorytet|приоритет",
    "Assignee": "assignee|persona asignada|responsable|zugewiesene person|bearbeiter|personne assignée|responsável"
    "|assegnatario|uitvoerder|toegewezen persoon|osoba przypisana|исполнитель",
    "Due date": "due date|due|fecha de vencimiento|fecha de entrega|fälligkeitsdatum|date d'échéance|échéance"
    "|data limite|data de entrega|data di scadenza|vervaldatum|einddatum|termin|срок исполнения",
    "Milestone": "fix version/s|fix versions|fix version|versiones corregidas|lösungsversion(en)|lösungsversionen"
    "|versions corrigées|version(s) corrigée(s)|versões corrigidas|исправить в версиях",
    "Affects versions": "affects version/s|affects versions|versiones afectadas|betrifft version(en)"
    "|versions affectées|versões afetadas",
    "Components": "component/s|components|componentes|komponente(n)|komponenten|composants|componenti|componenten"
    "|komponenty|компоненты",
    "Labels": "labels|etiquetas|stichwörter|étiquettes|rótulos|categorias|etichette|etykiety|метки",
    "Environment": "environment|entorno|umgebung|environnement|ambiente|omgeving|środowisko|окружение",
    SPRINT: "sprint|спринт",
    BLOCKED_BY: "inward issue link (blocks)",
}
_PEOPLE = ("Assignee", "reporter", "creator", "watchers", "lead")
_CUSTOM = re.compile(
    r"(?:custom[ _]field|campo personali[sz]+a[dt]o|benutzerdefiniertes? feld(?:er)?|champs? personnalisés?"
    r"|aangepast veld|pole niestandardowe|пользовательское поле)[ _]*\((.+)\)",
    re.IGNORECASE,
)
_ID_OF = re.compile(r"id (?:de la |del |de l |de |du |do |da )?(.+)|(?:id der )?(.+) id")


def folded(text: str) -> str:
    """Without case, accents or punctuation."""
    letters = "".join(c for c in unicodedata.normalize("NFD", text.casefold()) if not unicodedata.combining(c))
    return " ".join(re.findall(r"[^\W_]+", letters))


_ROLES = {folded(header): role for role, headers in _HEADERS.items() for header in headers.split("|")}


@dataclass(frozen=True)
class Columns:
    """Positions, since a field with several values repeats its header."""

    roles: dict[str, list[int]]
    custom: dict[str, list[int]]
    accounts: list[tuple[int, int]]
    """A column of account ids, and the column of their names."""


def read_header(header: Sequence[str]) -> Columns:
    roles: dict[str, list[int]] = defaultdict(list)
    custom: dict[str, list[int]] = defaultdict(list)
    ids: dict[str, list[int]] = defaultdict(list)
    for position, title in enumerate(header):
        if own := _CUSTOM.fullmatch(title):
            if name := custom_name(own[1]):
                (roles["parent"] if name == "Parent" else custom[name]).append(position)
        # Data tools tell repeated headers apart as Comment.1, Comment.2.
        elif role := _ROLES.get(folded(re.sub(r"[._ ]\d+$", "", title))):
            roles[role].append(position)
        elif (of := _ID_OF.fullmatch(folded(title))) and (role := _ROLES.get(of[1] or of[2])):
            ids[role].append(position)
    accounts = [pair for role in _PEOPLE for pair in zip(ids[role], roles.get(role, []), strict=False)]
    return Columns(dict(roles), dict(custom), accounts)
