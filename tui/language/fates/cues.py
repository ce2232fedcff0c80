"""Finds the words that carry a statement's logic, and knows those that carry little."""

import re

from ...model.patterns import lazy
from ...model.quick import dataclass
from .phrases import PHRASES, Role

_CUE = lazy(
    "|".join(
        rf"((?<![a-zà-ù])(?:{latin or '(?!)'})(?![a-zà-ù])|{other or '(?!)'})"
        for _, latin, other in PHRASES
    ),
    re.IGNORECASE,
)
_ECHO = lazy("niente|nulla|nessun|mai")
#: Words that a shorter text leaves out at no loss.
FILLERS = frozenset(
    "the a an of to and or is are was were be been being am it its they them their this "
    "that these those there here has have had having do does did done will would we our "
    "us you your he she her his i by as from into onto out up which who whom whose what "
    "than also all any each every some such very just itself themselves something "
    "anything someone anyone somebody get gets got given made make makes use used uses "
    "using called named carried means way via about s t but both own currently please one "
    "still other else again found "
    "il lo la le gli l un una uno di d del dello della dei degli delle dell da dal dalla "
    "dai dalle dall al allo alla ai agli alle all e ed o oppure è sono essere viene "
    "vengono stato stata stati state ha hanno abbiamo avere si ci ne che chi cui come tra "
    "fra questo questa questi queste quello quella quelli quelle suo sua suoi sue loro "
    "ogni tutti tutte tutto tutta anche già ma invece mentre fare fatto fatta fa tramite "
    "trova trovano nell sull proprio propria qualsiasi "
    "的 地 得 了 着 过 是 都 也 还 会 被 把 将 给 向 从 由 和 与 及 以及 或 或者 并 并且 "
    "而 而且 来 去 到 为 以 于 这 那 这里 其 它 他 她 我们 我 你 个 一 每 各 所有 全部 "
    "进行 使用 采用 通过 里 里面 中 当中 上 上面 下面 已经 目前 一直 比较 一些 一下 一共 "
    "统一 之 所 等 有 做 好 用 按照 作为 请 起来 出来 掉 就 任何 正在 些 位 种 条 要 在".split()
)
#: Words that it mostly leaves out.
LIGHT_WORDS = frozenset(
    "take takes taken go goes going come comes put puts run runs running set sets keep "
    "keeps kept stay stays give gives turn turned back down away through along together "
    "between whole same single file files folder directory script command field format "
    "value number name version time times place person people user thing things part "
    "total stored saved written located lives consists contains belongs happens want "
    "wants decided order case basis able "
    "cartella comando campo formato valore numero nome versione volta volte parte interno "
    "corso utente messi messo mettere scritti scritto avviene rimanere resta usare usa "
    "utilizza pari più modo momento cosa presso "
    "文件 文件夹 目录 脚本 命令 字段 格式 时间 用户 处理 开始 出现 发生 完成 经过 负责 "
    "设置 得到 安排 保持 保存 控制 之间 方式 地方 状态 整个 系统 内容 相关 主要 对应 直接 "
    "放 写 出 下 次 人 号 叫".split()
)
#: Words that narrow a statement to some times, places or people, with no "if" to show it.
CIRCUMSTANCE = lazy(
    r"\b(?:prod(?:uction)?|staging|sandbox|debug|locally|week(?:end|day)s?|holidays?|(?:over)?night"
    r"|summer|winter|season|peak|emergenc\w+|urgent|external|internal|foreign|international|premium"
    r"|minors|admins|windows|linux|macos|permission|consent|approval|first time"
    r"|produzione|collaudo|ferial\w|festiv\w|notte|estate|inverno|stagione|emergenza|urgent\w"
    r"|ester[ie]|estern\w|minorenni|consenso|approvazione|autorizzazione|prima volta)\b"
    "|生产|线上|环境|预发|调试|周末|工作日|节假日|假期|夜[间里]|[夏冬][天季]|[旺淡雨]季|高峰"
    "|[雨雪]天|下[雨雪]|紧急|首次|[海境]外|会员|儿童|管理员|同意|批准|授权",
    re.IGNORECASE,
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
    every = (Cue(PHRASES[(cue.lastindex or 0) - 1][0], cue[0], cue.start()) for cue in found)
    kept: list[Cue] = []
    for cue in every:
        # In Italian, "non … niente" is one negation.
        echoes = _ECHO.match(cue.text) and any(map(_is_italian_not, kept[-3:]))
        if cue.role and not echoes:
            kept.append(cue)
    return kept


def _is_italian_not(cue: Cue) -> bool:
    return cue.text.lower().startswith(("non", "senza"))
