"""The words that carry a statement's logic, in English, Italian and Chinese."""

import re
from dataclasses import dataclass
from enum import Flag, auto


class Role(Flag):
    NONE = 0
    NOT = auto()
    AGAINST = auto()
    """A negation that is a word of its own: skip, disabled, without."""
    MUST = auto()
    SHOULD = auto()
    MAY = auto()
    WISH = auto()
    """Leaves the choice to the reader: ideally, try to, where possible."""
    IF = auto()
    EXCEPT = auto()
    ONLY = auto()
    WHILE = auto()
    """A limit of time that is less often a condition: before, after, during."""
    SCOPE = auto()
    """A preposition, which may limit a statement to a place or a case."""
    BECAUSE = auto()
    INSTEAD = auto()
    AT_MOST = auto()
    AT_LEAST = auto()
    ENDS_PHRASE = auto()
    """In Chinese, a condition's marker may follow it."""


NEGATION = Role.NOT | Role.AGAINST
BOUND = Role.AT_MOST | Role.AT_LEAST
_MORE = "more|longer|later|greater|higher|larger|bigger|older"
_LESS = "less|fewer|shorter|earlier|lower|smaller"
_NOT = r"(?:not|never|no|\w+n't|cannot)"

#: Where two phrases start at one place, the earlier row wins. So idioms come before their parts.
_PHRASES: list[tuple[Role, str, str]] = [
    (
        Role.MUST,
        r"(?:do not|don't|never) forget|non (?:\w+ )?(?:dimentica|scorda)\w*|without (?:fail|exception)",
        "(?:不要|别|不能)忘[记了]?|不得不|无论如何",
    ),
    (
        Role.NONE,
        r"not (?:only|just)|no matter|or not|non (?:solo|appena)|o no|as well|even (?:if|when)"
        r"|anche se|at all|no-op|up-to-date|(?:hand|sign|kick|cut|one|trade|drop|take|top)[ -]?off"
        r"|off-\w+|may \d\d?|(?<=\d )may|(?<=in )may",
        "不[仅但管论同错断过久少然](?!于)|无论|非常|是否|[特分区类级识性个告差鉴判辨]别|别[人名的墅]|未来|[小课工学耗用计及准按实同临定平超延限]时|时[间长区段刻序钟差效薪]|[许认]可(?!以)"
        "|可[视靠疑乐]|[功性技智才节职]能|能[力量源耗]|[响对供相适反效]应|应[用答急聘收付]|需求|[摘主重概纪简]要|当[前天日地月年中作成面场]|即[使便]|无线|若干|[一两几]只|[权期上下]限",
    ),
    (
        Role.WISH,
        r"(?:if|where|when|whenever|wherever) (?:possible|practical|feasible|convenient|you can"
        r"|you like|time allows)|(?:se|quando|dove|ove) (?:possibile|si può|puoi|si riesce|capita)"
        r"|ideally|prefer\w*|tr(?:y|ies) (?:to|not)|try|recommend\w*|advis(?:ed|able)|suggest\w*"
        r"|encouraged|optional\w*|consider|usually|generally|normally|typically|mostly|often"
        r"|(?:best|better|good|nice|wise|aim) (?:to|not|if)|best|better|worth|nice-to-have|maybe"
        r"|perhaps|desirable|minimi[sz]e|as a rule|in general|sometimes|good idea|helps to"
        r"|idealmente|preferi\w+|possibilmente|meglio|consigli\w+|suggeri\w+|raccomandabile"
        r"|(?:cerca|cercare|prova|provare) (?:di|a)|facoltativ\w|opzional\w|di (?:solito|norma)"
        r"|in genere|generalmente|conviene|opportuno|auspicabil\w|gradit\w|magari|eventualmente"
        r"|valuta(?:re)?|è bene|tendenzialmente|in linea di massima",
        "尽量|尽可能|最好|建议|推荐|酌情|视情况|一般|通常|原则上|优先|可选|不妨|争取|力求|考虑|鼓励|提倡|宜|有空|如有可能|尝试",
    ),
    (Role.WISH | Role.AGAINST, r"discouraged|sconsigli\w+|rarely|sparingly", "少用|慎用?"),
    (Role.SHOULD | Role.AGAINST, r"avoid\w*|evit\w+", "避免"),
    (
        Role.AT_MOST,
        rf"{_NOT} (?:\w+ ){{0,3}}(?:(?:{_MORE}) than|exceed\w*)|at (?:the )?most|up to|max(?:imum)?"
        rf"|(?:{_LESS}) than|under|below|within|cap(?:ped)?|limit(?:ed)?|(?:al )?massim\w|entro"
        r"|non (?:\w+ ){0,3}(?:più di|oltre|supera\w*)|meno di|sotto|inferior\w|fino a",
        "不[能得可要应]?以?(?:超过?|高于|多于|大于|晚于)|最[多大高长晚迟]|至多|以[内下]|之内|低于|少于|小于|不[足到满]|≤|<=?(?= ?\\d)",
    ),
    (
        Role.AT_LEAST,
        rf"{_NOT} (?:\w+ ){{0,3}}(?:(?:{_LESS}) than|below)|at least|minimum|(?:{_MORE}) than|above"
        r"|over|exceed\w*|beyond|almeno|minim[oa]|non (?:\w+ ){0,3}(?:meno di|sotto)|più di|oltre"
        r"|sopra|superior\w|supera\w*",
        "不[能得可要应]?以?(?:低于|少于|小于|早于)|至少|最[少小低短]|以上|超[过出]|高于|多于|大于|≥|(?<![-=])>=?(?= ?\\d)",
    ),
    (
        Role.NONE,
        r"(?:no|senza|without) (?:further|problem\w)",
        "没问题",
    ),
    (
        Role.NOT | Role.MUST,
        r"never|must ?n[o']t|(?:can|may|shall) ?not|can't|do not|don't|under no circumstances"
        r"|(?:not|n't) (?:be )?(?:allowed|permitted)|forbid\w*|prohibit\w*|banned|off[ -]limits"
        r"|(?:non (?:\w+ ){0,2})?mai|vietat\w|divieto|proibit\w|non (?:si )?(?:dev\w+|può|possono"
        r"|va|vanno|bisogna)|non (?:è|sono) (?:consentit|permess|ammess)\w",
        "(?:绝对|一律|千万|绝)?不(?:允许|可以?|能|得|要|许|准|让)|严禁|禁止|切勿|绝不|永不|勿|禁(?!用)|忌|别",
    ),
    (Role.NOT | Role.SHOULD, r"should ?n[o']t|non (?:dovre|andre)\w+", "不应[该当]?"),
    (
        Role.NOT,
        r"no longer|not|\w+n't|no|none|nothing|nobody|neither|nowhere|non|niente|nulla|nessun\w?",
        "不再|不需要|无需|不用|不必|没有?|不|无法?|未|非|≠|❌|🚫",
    ),
    (
        Role.AGAINST,
        r"without|w/o|skip\w*|disabl\w+|off|exclud\w+|ignor\w+|omit\w*|block(?:s|ed)|reject\w*"
        r"|refus\w+|den(?:y|ied|ies)|hid(?:e|es|den)|lacks?|left out|free of|zero|disallow\w*"
        r"|un(?!it|der|til|less|iq|iv|if|io|ic|ix|[ao]\b|di)[a-z]{3,}(?:ed|able|e|n|y)"
        r"|senza|esclu[sd]\w+|disabilit\w+|disattiv\w+|salta\w*|rifiut\w+|nascost\w|spent\w|priv[oa] di",
        "禁用|关闭|关掉|跳过|忽略|排除|拒绝|停用|隐藏|免|互斥",
    ),
    (Role.INSTEAD, r"instead of|rather than|invece di|anziché|al posto d\w+", "而不是|而非"),
    (
        Role.MUST,
        r"must|always|shall|(?:ha(?:s|ve)|needs?|is|are) to|needs?|requir\w+|mandatory|compulsory"
        r"|make sure|be sure|ensure|dev[eio]|devono|dobbiamo|sempre|obbligatori\w*|obbligo|bisogna"
        r"|occorre|necessari\w|serv(?:e|ono)|va|vanno|richie[sd]\w+|tassativ\w+|tenut\w a",
        "必须|务必|一定要?|一律|始终|永远|强制|须|必|需要?|要",
    ),
    (Role.SHOULD, r"should|ought|dovre\w+|andre\w+|sarebbe", "应[该当]?"),
    (
        Role.MAY,
        r"may|can|could|might|allowed|permitted|fine|ok(?:ay)?|free to|able to|welcome|può|puoi"
        r"|possono|potre\w+|possibile|consentit\w|permesso|ammess\w|liber\w di",
        "可以|可能|允许|能够?|可",
    ),
    (
        Role.EXCEPT,
        r"unless|except\w*|apart from|other than|until|till|barring|outside|a meno che(?: non)?|tranne"
        r"|salvo|eccetto|eccezione|finché(?: non)?|fuori|fuorché",
        "除非|除了|除(?=.{1,12}外)|直到",
    ),
    (Role.EXCEPT | Role.ENDS_PHRASE, r"excepted", "除外|[以之]外"),
    (
        Role.IF,
        r"if|when|whenever|provided|as long as|in case|once|where|while|as soon as|se|quando"
        r"|qualora|purché|in caso|nel caso|a condizione|a patto|mentre",
        "如果|假如|要是|若|一旦|只要|如遇|遇到?|凡是?|当|对于",
    ),
    (Role.IF | Role.ENDS_PHRASE, r"", "的?时候|的?情况下|的话|前提下|时|则|就|才"),
    (Role.ONLY, r"only|solely|solo|soltanto|solamente|esclusivamente", "只[有能]?|仅限?|限"),
    (Role.WHILE, r"before|after|during|prima|dopo|durante", ""),
    (Role.WHILE | Role.ENDS_PHRASE, r"", "[之以]?[前后]|期间"),
    (
        Role.BECAUSE,
        r"because|since|so that|so|in order to|perché|poiché|così|in modo|siccome",
        "因为|由于|为了|以免|以便|所以|否则",
    ),
    (Role.SCOPE, r"for|on|in|at|with|per|nei|nel\w{0,2}|negli|su\w{0,3}(?<=[uile])|con", "在|对"),
]
_CUE = re.compile(
    "|".join(
        "("
        + "|".join(filter(None, [latin and rf"(?<![a-zà-ù])(?:{latin})(?![a-zà-ù])", han]))
        + ")"
        for _, latin, han in _PHRASES
    ),
    re.IGNORECASE,
)
#: Words that a shorter text leaves out at no loss.
FILLERS = frozenset(
    "the a an of to and or is are was were be been being am it its they them their this that these "
    "those there here has have had having do does did done will would we our us you your he she "
    "her his i by as from into onto out up which who whom whose what than then also all any each "
    "every some such very just itself themselves something anything someone anyone somebody get "
    "gets got given made make makes use used uses using called named carried means way via about "
    "s t but both own always currently please one still other else again found "
    "il lo la le gli l un una uno di d del dello della dei degli delle dell da dal dalla dai dalle "
    "dall al allo alla ai agli alle all e ed o oppure è sono essere viene vengono stato stata stati "
    "state ha hanno abbiamo avere si ci ne che chi cui come tra fra questo questa questi queste "
    "quello quella quelli quelle suo sua suoi sue loro ogni tutti tutte tutto tutta anche poi già "
    "ma invece fare fatto fatta fa tramite trova trovano interno corso nell sull proprio qualsiasi "
    "的 地 得 了 着 过 是 是在 都 也 还 会 被 把 将 给 向 从 由 和 与 及 以及 或 或者 并 并且 而 而且 来 去 到 为 以 于 "
    "这 那 这个 那个 这些 这里 其 它 他 她 我们 我 你 个 一个 一 每 各 所有 全部 进行 使用 采用 通过 里 里面 中 当中 "
    "上 上面 下面 已经 目前 一直 比较 一些 一下 一共 统一 之 所 等 有 做 好 用 按照 作为 然后 请 再 起来 出来 掉".split()
)


@dataclass(frozen=True, slots=True)
class Cue:
    role: Role
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def cues(text: str) -> list[Cue]:
    found = _CUE.finditer(text.replace("’", "'"))
    every = (Cue(_PHRASES[(cue.lastindex or 0) - 1][0], cue[0], cue.start()) for cue in found)
    return [cue for cue in every if cue.role]
