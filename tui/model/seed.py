"""The texts that `init` writes. The memory is paid for on every turn, so it says the least."""

import posixpath
import shlex
from collections.abc import Sequence

from .protocol import HEADINGS, Part
from .snapshot import NewEntry

SKILL = "sevenfold-memory"

_TITLES = {"en": "Memory", "zh": "记忆", "it": "Memoria"}
_FIRST_ENTRIES = {
    "en": "Memory system initialised. Protocol: D-ND. Test a note before writing it: a lasting "
    "rule is an invariant, a recurring pattern goes in a topic file in this folder with one index "
    "line, a fact of one session in the session log, the rest nowhere. Keep the four parts, and "
    "at 200 lines compress.",
    "zh": "记忆系统已初始化。协议：D-ND。写入之前先判断归属：长期规则是不变量；"
    "反复出现的规律写入本目录的主题文件，并在索引里占一行；单次会话的事实写入会话日志；其余不写。"
    "四个部分保持不变，满 200 行就压缩。",
    "it": "Sistema di memoria inizializzato. Protocollo: D-ND. Valuta una nota prima di scriverla: "
    "una regola duratura è un invariante, uno schema ricorrente va in un file tematico di questa "
    "cartella con una riga d'indice, un fatto di una sessione nel registro di sessione, il resto "
    "non si scrive. Mantieni le quattro parti, e a 200 righe comprimi.",
}
_DESCRIPTIONS = {
    "en": "How to keep the memory in {folder}/. Use before saving a note, when a task ends, "
    "and when the memory needs compressing.",
    "zh": "如何维护 {folder}/ 中的记忆。在记笔记之前、任务结束时，以及记忆需要压缩时使用。",
    "it": "Come tenere la memoria in {folder}/. Usala prima di salvare una nota, a fine compito "
    "e quando la memoria va compressa.",
}
_SKILLS = {
    "en": """\
# Keeping the memory

`{pad}` is loaded on every turn: invariants, index, current state and gaps.
Topic files lie beside it, one per subject, with no subfolders.
Run the commands from the folder in which you start.

1. **Perturbation** (a session starts). Read the index and the gaps before you act. Open only the
   topic files that the task needs.
2. **Focus** (while you work). Test each note before you write it:
   `sevenfold classify "NOTE"{options}`
   - `invariant`: add it to the invariants.
   - `topic`: add it to the topic file. A new file gets one index line that only points to it.
   - `session_log`: add it to `{folder}/session_log.md`, which also gets an index line.
   - `update`: correct the older note, and say what changed and why.
   - `duplicate`, `forget`: write nothing.
3. **Crystallisation** (a task ends). Bring the topics, the current state and the gaps up to date.
   Give each decision its alternative: "Decided X. Rejected: Y, because Z." Group by subject,
   never by date. Then run
   `sevenfold check{options}`
   To shorten or merge, leave the file as it is. Write the whole new version outside `{folder}/`,
   keeping every rule, and run
   `sevenfold propose {pad} NEW_FILE --reason "TEXT"{options}`
   It prints an ID, and nothing changes until a person approves. Any memory file can be proposed.
4. **Integration** (afterwards). Read the decision and the person's comment:
   `sevenfold decision ID{options}`
   If it is approved, read the file again before you next write to it. If it is rejected, follow
   the comment. If it is pending, carry on with your work.

Never run `sevenfold approve`: approving is the person's.
""",
    "zh": """\
# 维护记忆

`{pad}` 每一轮都会加载，内容分为不变量、索引、当前状态和缺口。主题文件放在它旁边，
一个主题一个文件，不建子目录。以下命令都在你的初始工作目录运行。

1. **扰动**（会话开始）。动手之前先读索引和缺口，只打开任务需要的主题文件。
2. **聚焦**（工作期间）。每条笔记在写入之前先判断归属：
   `sevenfold classify "NOTE"{options}`
   - `invariant`：写入不变量。
   - `topic`：写入主题文件。新文件在索引里占一行，只指路，不复述。
   - `session_log`：写入 `{folder}/session_log.md`，它在索引里也占一行。
   - `update`：修改旧笔记，写明变了什么、为什么。
   - `duplicate`、`forget`：不写。
3. **结晶**（任务结束）。更新主题文件、当前状态和缺口。记录决定时，一并记下被否决的方案和原因。
   按主题归类，不按日期。然后运行
   `sevenfold check{options}`
   需要精简或合并时，不要直接改原文件。把完整的新版本写到 `{folder}/` 之外，保留每一条规则，再运行
   `sevenfold propose {pad} NEW_FILE --reason "TEXT"{options}`
   它会输出一个 ID；在有人批准之前，文件不会改变。任何记忆文件都可以这样提议。
4. **整合**（之后）。查看决定和对方的留言：
   `sevenfold decision ID{options}`
   已批准：下次写入之前先重读该文件。被拒绝：按留言处理。仍在等待：继续手头的工作。

绝不要运行 `sevenfold approve`：批准只能由人来做。
""",
    "it": """\
# Tenere la memoria

`{pad}` è caricato a ogni turno: invarianti, indice, stato corrente e lacune.
I file tematici gli stanno accanto, uno per argomento, senza sottocartelle.
Esegui i comandi dalla cartella in cui parti.

1. **Perturbazione** (inizio sessione). Prima di agire leggi l'indice e le lacune. Apri solo i file
   tematici che servono al compito.
2. **Focalizzazione** (durante il lavoro). Valuta ogni nota prima di scriverla:
   `sevenfold classify "NOTE"{options}`
   - `invariant`: aggiungila agli invarianti.
   - `topic`: aggiungila al file tematico. Un file nuovo ha una riga d'indice, solo un rimando.
   - `session_log`: aggiungila a `{folder}/session_log.md`, che ha anch'esso una riga d'indice.
   - `update`: correggi la nota precedente, dicendo che cosa è cambiato e perché.
   - `duplicate`, `forget`: non scrivere nulla.
3. **Cristallizzazione** (fine compito). Aggiorna i file tematici, lo stato corrente e le lacune.
   Con ogni decisione registra l'alternativa scartata e il perché. Raggruppa per argomento,
   mai per data. Poi esegui
   `sevenfold check{options}`
   Per accorciare o unire, lascia il file com'è. Scrivi tutta la nuova versione fuori da
   `{folder}/`, conservando ogni regola, ed esegui
   `sevenfold propose {pad} NEW_FILE --reason "TEXT"{options}`
   Stampa un ID, e nulla cambia finché una persona non approva. Vale per ogni file della memoria.
4. **Integrazione** (dopo). Leggi la decisione e il commento della persona:
   `sevenfold decision ID{options}`
   Se è approvata, rileggi il file prima di scriverci ancora. Se è respinta, segui il commento.
   Se è in attesa, continua il tuo lavoro.

Non eseguire mai `sevenfold approve`: approvare spetta alla persona.
""",
}


def first_memory(language: str, index: Sequence[str] = ()) -> str:
    """`index` has a line for each topic file that is there already."""
    blocks = [f"# {_TITLES[language]}", _FIRST_ENTRIES[language]]
    for part, title in HEADINGS[language].items():
        blocks += [f"## {title}", "\n".join(index) if part is Part.INDEX else ""]
    return "\n\n".join(filter(None, blocks)) + "\n"


def skill(language: str, pad: str, options: Sequence[str]) -> NewEntry:
    """`pad` is its path from where the agent runs commands, and `options` lead them to it."""
    folder = posixpath.dirname(pad)
    content = _SKILLS[language].format(
        pad=shlex.quote(pad),
        folder=folder,
        options="".join(f" {shlex.quote(word)}" for word in options),
    )
    return NewEntry(SKILL, _DESCRIPTIONS[language].format(folder=folder), content)


def language_of(text: str) -> str:
    """By the headings that `first_memory` would have given it. English if it has none."""
    return max(HEADINGS, key=lambda each: sum(title in text for title in HEADINGS[each].values()))
