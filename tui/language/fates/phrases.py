"""The phrases that carry a statement's logic, as patterns: English, Italian, then Chinese."""

from enum import Flag, auto


class Role(Flag):
    NONE = 0
    NOT = auto()
    AGAINST = auto()
    """A negation inside another word: skip, disabled, without."""
    MUST = auto()
    SHOULD = auto()
    MAY = auto()
    WISH = auto()
    """Leaves the choice to the reader: ideally, try to, where possible."""
    IF = auto()
    WHEN = auto()
    EXCEPT = auto()
    ONLY = auto()
    BEFORE = auto()
    AFTER = auto()
    THEN = auto()
    SCOPE = auto()
    """A preposition, which may limit a statement to a place or a case."""
    BECAUSE = auto()
    INSTEAD = auto()
    AT_MOST = auto()
    AT_LEAST = auto()
    ENDS_PHRASE = auto()
    """It follows the words that it governs, as many Chinese markers do."""


NEGATION = Role.NOT | Role.AGAINST
BOUND = Role.AT_MOST | Role.AT_LEAST
ORDER = Role.BEFORE | Role.AFTER | Role.THEN
_MORE = "more|longer|later|greater|higher|larger|bigger|older"
_LESS = "less|fewer|shorter|earlier|lower|smaller"
_NOT = r"(?:not|never|no|\w+n't|cannot) (?:\w+ ){0,3}"

#: Whole words in Latin script, and any run of Chinese or of symbols. Where two phrases start at
#: one place the earlier row wins, so idioms come before their parts.
PHRASES: list[tuple[Role, str, str]] = [
    (
        Role.MUST,
        r"(?:do not|don't|never) forget|without (?:fail|exception)"
        r"|non (?:\w+ )?(?:dimentica|scorda)\w*",
        "(?:不要|别|不能)忘[记了]?|不得不|无论如何",
    ),
    (
        Role.NONE,
        r"(?:under|in) any (?:circumstances|case)|for (?:now|the time being)|al momento|in questo"
        r"|per (?:quanto riguarda|prima cosa|nessun motivo)|in nessun caso|for (?:example|instance)"
        r"|not (?:only|just)|no matter|or not|even (?:if|when)|at all|no-op|no(?=\. ?\d)|off-\w+"
        r"|(?:hand|sign|kick|cut|one|trade|drop|take|top|pa[iy]|back|log)(?:s|d|ed)?[ -]off"
        r"|may(?= \d)|(?<=\d )may|(?<=in )may|non (?:solo|appena)|o no|anche se",
        "不[仅但管论同错断过久少然](?!于)|无论|非常|是否|有没有|没问题|[特分区类级识性个告差鉴判辨]别"
        "|别[人名的墅]|未来|[小课工学耗用计及准按实同临定平超延限]时|时[间长区段刻序钟差效薪]"
        "|[许认]可(?!以)|可[视靠疑乐能]|[功性技智才节职]能|能[力量源耗]|[响对供相适反效]应|应[用答急聘收付]"
        "|需求|[摘主重概纪简]要|当[前天日地月年中作成面场]|即[使便]|无线|若干|[一两几]只|[权期上下]限"
        "|[目提]前|[前后][端台缀]|最后|[正现存所]在|[核校绝针比面]对|对[话象应比接账]|[规原准]则|便宜",
    ),
    (
        Role.WISH,
        r"(?:if|where|when|whenever|wherever) (?:possible|practical|feasible|convenient|you can"
        r"|you like|you want|desired|time allows)|ideally|prefer\w*|tr(?:y|ies) (?:to|not)|try"
        r"|recommend\w*|advis(?:ed|able)|suggest\w*|encouraged|optional\w*|consider|usually"
        r"|generally|normally|typically|mostly|(?<!how )often|aims? (?:to|for|at)|strive|best"
        r"|(?:good|nice|wise|helps) (?:to|idea|practice)|better|worth|nice-to-have|maybe|perhaps"
        r"|desirable|minimi[sz]e|to a minimum|as a rule|in general|sometimes|feel free"
        r"|(?:se|quando|dove|ove) (?:possibile|si può|puoi|vuoi|si riesce|capita)|idealmente"
        r"|preferi\w+|possibilmente|meglio|(?:si )?consiglia\w*|consigliabil\w|suggeri\w+"
        r"|raccomandabile|(?:cerca|cercare|prova|provare) (?:di|a)|facoltativ\w|opzional\w"
        r"|di (?:solito|norma)|in genere|generalmente|conviene|opportuno|auspicabil\w|gradit\w"
        r"|magari|eventualmente|valuta(?:re)?|è bene|buona (?:norma|prassi)|tendenzialmente"
        r"|in linea di massima|da limitare",
        "尽量|尽可能|最好|建议|推荐(?![算模系])|酌情|视情况|一般|通常|原则上|优先(?!级)|可选|不妨|争取|力求"
        "|考虑|鼓励|提倡|有空|如有可能|尝试",
    ),
    (Role.WISH | Role.AGAINST, r"discouraged|sparingly|sconsigli\w+", "少用|慎用"),
    (Role.SHOULD | Role.AGAINST, r"avoid\w*|evit\w+", "避免"),
    (
        Role.AT_MOST,
        rf"{_NOT}(?:(?:{_MORE}) than|exceed\w*)|at (?:the )?most|up to|max(?:imum)?|under(?! no )"
        rf"|(?:{_LESS}) than|below|within|cap(?:ped)?|limit(?:ed)?|(?:al )?massim\w|entro|fino a"
        r"|non (?:\w+ ){0,3}(?:più di|oltre|supera\w*)|meno di|sotto|inferior\w",
        r"不[能得可要应]?以?(?:超过?|高于|多于|大于|晚于)|最[多大高长晚迟]|至多|以[内下]|之内|低于|少于|小于"
        r"|不[足到满]|≤|<=?(?= ?\d)",
    ),
    (
        Role.AT_LEAST,
        rf"{_NOT}(?:(?:{_LESS}) than|below)|at least|minimum|(?:{_MORE}) than|above|over|beyond"
        r"|exceed\w*|almeno|minim[oa]|non (?:\w+ ){0,3}(?:meno di|sotto)|più di|oltre|sopra"
        r"|superior\w|supera\w*",
        r"不[能得可要应]?以?(?:低于|少于|小于|早于)|至少|最[少小低短]|以上|超[过出]|高于|多于|大于|≥"
        r"|(?<![-=])>=?(?= ?\d)",
    ),
    (
        Role.NOT | Role.MUST,
        r"never|must ?n[o']t|(?:can|may|shall) ?not|can't|do not|don't|under no circumstances"
        r"|(?:not|\w+n't) (?:be )?(?:allowed|permitted)|forbid\w*|prohibit\w*|ban(?:s|ned)?"
        r"|off[ -]limits|(?:non (?:\w+ ){0,2})?mai|vietat\w|divieto|proibit\w"
        r"|non (?:si )?(?:dev\w+|può|possono|va|vanno|bisogna)"
        r"|non (?:è|sono) (?:consentit|permess|ammess)\w",
        "(?:绝对|一律|千万|绝)?不被?(?:允许|可以?|能|得|要|许|准|让)|严禁|禁止|切勿|绝不|永不|勿|禁(?!用)|忌|别",
    ),
    (Role.NOT | Role.SHOULD, r"should ?n[o']t|non (?:dovre|andre)\w+", "不应[该当]?|不宜"),
    (
        Role.NOT,
        r"no longer|not|\w+n't|no|none|nothing|nobody|neither|nowhere|non|niente|nulla|nessun\w?",
        "不再|不需要|无需|不用|不必|没有?|不|无法?|未|非|≠|❌|🚫",
    ),
    (
        Role.AGAINST,
        r"without|w/o|skip\w*|disabl\w+|off|exclud\w+|ignor\w+|omit\w*|blocked|reject\w*|refus\w+"
        r"|den(?:y|ied|ies)|hid(?:e|es|den)|lacks?|out(?= of)|left out|free of|(?<=-)free"
        r"|disallow\w*|un(?!it|der|til|less|iq|iv|if|io|ic|ix|di)[a-z]{3,}(?:ed|able|e|n|y)"
        r"|im(?:mutable|possible)|in(?:valid|visible|active)|offline|confidential|frozen|freeze"
        r"|senza|esclu[sd]\w+|disabilit\w+|disattiv\w+|salta\w*|rifiuta\w*|nascost\w|spent\w"
        r"|priv[oa] di",
        "禁用|关闭|关掉|跳过|略过|忽略|排除|拒绝?|谢绝|停[用发止]|弃用|隐藏|避开|保密|离线|失效|免(?!费)|互斥",
    ),
    (Role.INSTEAD, r"instead of|rather than|invece di|anziché|al posto d\w+", "而不是|而非"),
    (
        Role.MUST,
        r"must|always|shall|(?:ha(?:s|ve)|needs?|is|are) to|needs?|requir\w+|mandatory|compulsory"
        r"|make sure|be sure|ensure|dev[eio]|devono|dobbiamo|sempre|obbligatori\w*|obbligo|bisogna"
        r"|occorre|necessari\w|serv(?:e|ono)|va|vanno|richie[sd]\w+|tassativ\w+|tenut\w a",
        "必须|务必|一定要?|一律|始终|永远|强制|须|必|需要?|要",
    ),
    (Role.SHOULD, r"should|ought|dovre\w+|andre\w+|sarebbe", "应[该当]?|宜"),
    (
        Role.MAY,
        r"may|can|could|might|allowed|permitted|(?:is|are) (?:fine|ok|okay)|(?:fine|ok|free) to"
        r"|able to|welcome|può|puoi|possono|potre\w+|possibile|consentit\w|permesso|ammess\w"
        r"|liber\w di",
        "可以|允许|能够?|可",
    ),
    (
        Role.EXCEPT,
        r"unless|except\w*|apart from|other than|until|till|barring|outside|a meno che(?: non)?"
        r"|tranne|salvo|eccetto|eccezione|finché(?: non)?|fuori|fuorché",
        "除非|除了|除(?=.{1,12}外)|直到",
    ),
    (Role.EXCEPT | Role.ENDS_PHRASE, "excepted", "除外|[以之]外"),
    (
        Role.IF,
        r"if|provided|as long as|in case|se|qualora|purché|in caso|nel caso|a condizione|a patto",
        "如果|假如|要是|若|一旦|只要|如遇|遇到?|凡是?|对于",
    ),
    (Role.IF | Role.ENDS_PHRASE, "", "的?情况下|的话|前提下"),
    (Role.WHEN, r"when|whenever|wherever|once|where|while|as soon as|during|quando|durante", "当"),
    (Role.WHEN | Role.ENDS_PHRASE, "", "的?时候|时|则|期间|过程中"),
    (Role.ONLY | Role.ENDS_PHRASE, "", "才能?"),
    (Role.ONLY, r"only|solely|solo|soltanto|solamente|esclusivamente", "只[有能]?|仅限?|限"),
    (Role.BEFORE, r"before|prior to|ahead of|precedes?|pre(?=-)|prima d\w+|prima che", ""),
    (Role.AFTER, r"after|follows|post(?=-)|dopo", ""),
    (Role.THEN, r"then|followed by|poi|quindi", "然后|再|→|->"),
    (Role.BEFORE | Role.ENDS_PHRASE, "", "[之以]?前"),
    (Role.AFTER | Role.ENDS_PHRASE, "", "[之以]?后"),
    (
        Role.BECAUSE,
        r"because|since|so that|so|in order to|perché|poiché|così|in modo|siccome",
        "因为|由于|为了|以免|以便|所以|否则",
    ),
    (
        Role.SCOPE,
        r"for|on|in|at|with|between|per|nei|nel\w{0,2}|negli|su|sui|sul\w{0,2}|con",
        "在|对",
    ),
]
