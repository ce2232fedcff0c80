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

`{pad}` is loaded on every turn: invariants, index, current state
and gaps.
Topic files lie beside it, one per subject, with no subfolders.
Run the commands from the folder in which you start. Keep their single quotes:
inside double ones, the shell would run a note's backticks.

1. **Perturbation** (a session starts). Read the index and the gaps before you
   act. Open only the topic files that the task needs.
2. **Focus** (while you work). Test each note before you write it:
   `sevenfold classify 'NOTE'{options}`
   - `invariant`: add it to the invariants.
   - `topic`: add it to the topic file. A new file gets one index line that
     only points to it.
   - `session_log`: add it to `{folder}/session_log.md`, which also gets an
     index line.
   - `update`: correct the older note, and say what changed and why.
   - `duplicate`, `forget`: write nothing.
3. **Crystallisation** (a task ends). Bring the topics, the current state and
   the gaps up to date. Give each decision its alternative: "Decided X.
   Rejected: Y, because Z." Group by subject, never by date. Then run
   `sevenfold check{options}`
   If something is too long, raise no budget and leave the file as it is. Copy
   what is worth keeping to a topic file. Write the whole shorter version,
   with every rule, to a temporary file outside `{folder}/`, and give its full
   path to
   `sevenfold propose {target} NEW_FILE --reason 'TEXT'{options}`
   It prints an ID, and nothing changes until a person approves. A topic file
   can be proposed too.
4. **Integration** (afterwards). Read the decision and the person's comment:
   `sevenfold decision ID{options}`
   - `waiting`: carry on with your work.
   - `approved`, `undone`: read the file again before you next write to it.
   - `rejected`: follow the comment.
   - `outdated`: the file has changed. Read it, and propose again if need be.

Never run `sevenfold approve`: approving is the person's.
""",
    "zh": """\
# 维护记忆

`{pad}` 每一轮都会加载，内容分为不变量、索引、当前状态和缺口。
主题文件放在它旁边，一个主题一个文件，不建子目录。
以下命令都在你的初始工作目录运行。请保留单引号：在双引号里，
shell 会执行笔记中反引号内的内容。

1. **扰动**（会话开始）。动手之前先读索引和缺口，只打开任务需要的主题文件。
2. **聚焦**（工作期间）。每条笔记在写入之前先判断归属：
   `sevenfold classify 'NOTE'{options}`
   - `invariant`：写入不变量。
   - `topic`：写入主题文件。新文件在索引里占一行，只指路，不复述。
   - `session_log`：写入 `{folder}/session_log.md`，它在索引里也占一行。
   - `update`：修改旧笔记，写明变了什么、为什么。
   - `duplicate`、`forget`：不写。
3. **结晶**（任务结束）。更新主题文件、当前状态和缺口。记录决定时，
   一并记下被否决的方案和原因。按主题归类，不按日期。然后运行
   `sevenfold check{options}`
   内容过长时，不要调高预算，也不要直接改原文件。
   先把值得保留的内容抄到主题文件，
   再把完整的精简版（保留每一条规则）写到 `{folder}/` 之外的临时文件，
   并把它的完整路径交给
   `sevenfold propose {target} NEW_FILE --reason 'TEXT'{options}`
   它会输出一个 ID；在有人批准之前，文件不会改变。主题文件也可以这样提议。
4. **整合**（之后）。查看决定和对方的留言：
   `sevenfold decision ID{options}`
   - `waiting`：继续手头的工作。
   - `approved`、`undone`：下次写入之前先重读该文件。
   - `rejected`：按留言处理。
   - `outdated`：文件已经变了。重读之后，如有必要再次提议。

绝不要运行 `sevenfold approve`：批准只能由人来做。
""",
    "it": """\
# Tenere la memoria

`{pad}` è caricato a ogni turno: invarianti, indice, stato corrente
e lacune.
I file tematici gli stanno accanto, uno per argomento, senza sottocartelle.
Esegui i comandi dalla cartella in cui parti. Mantieni gli apici singoli: tra
quelli doppi, la shell eseguirebbe i backtick di una nota. Un apostrofo si
scrive `'\\''`.

1. **Perturbazione** (inizio sessione). Prima di agire leggi l'indice e le
   lacune. Apri solo i file tematici che servono al compito.
2. **Focalizzazione** (durante il lavoro). Valuta ogni nota prima di
   scriverla:
   `sevenfold classify 'NOTE'{options}`
   - `invariant`: aggiungila agli invarianti.
   - `topic`: aggiungila al file tematico. Un file nuovo ha una riga d'indice,
     solo un rimando.
   - `session_log`: aggiungila a `{folder}/session_log.md`, che ha anch'esso
     una riga d'indice.
   - `update`: correggi la nota precedente, dicendo che cosa è cambiato e
     perché.
   - `duplicate`, `forget`: non scrivere nulla.
3. **Cristallizzazione** (fine compito). Aggiorna i file tematici, lo stato
   corrente e le lacune. Con ogni decisione registra l'alternativa scartata e
   il perché. Raggruppa per argomento, mai per data. Poi esegui
   `sevenfold check{options}`
   Se qualcosa è troppo lungo, non alzare il budget e lascia il file com'è.
   Copia in un file tematico ciò che va conservato. Scrivi tutta la versione
   breve, con ogni regola, in un file temporaneo fuori da `{folder}/`, e
   passane il percorso completo a
   `sevenfold propose {target} NEW_FILE --reason 'TEXT'{options}`
   Stampa un ID, e nulla cambia finché una persona non approva. Vale anche per
   i file tematici.
4. **Integrazione** (dopo). Leggi la decisione e il commento della persona:
   `sevenfold decision ID{options}`
   - `waiting`: continua il tuo lavoro.
   - `approved`, `undone`: rileggi il file prima di scriverci ancora.
   - `rejected`: segui il commento.
   - `outdated`: il file è cambiato. Rileggilo e, se serve, proponi di nuovo.

Non eseguire mai `sevenfold approve`: approvare spetta alla persona.
""",
}


def first_memory(language: str, index: Sequence[str] = ()) -> str:
    """`index` has a line for each topic file that is there already."""
    blocks = [f"# {_TITLES[language]}", _FIRST_ENTRIES[language]]
    for part, title in HEADINGS[language].items():
        blocks += [f"## {title}", "\n".join(index) if part is Part.INDEX else ""]
    return "\n\n".join(filter(None, blocks)) + "\n"


def skill(language: str, pad: str, options: Sequence[str], target: str) -> NewEntry:
    """`pad` is its path from where the agent works, and `target` from where `options` lead."""
    folder = posixpath.dirname(pad)
    content = _SKILLS[language].format(
        pad=pad,
        target=shlex.quote(target),
        folder=folder,
        options="".join(f" {shlex.quote(word)}" for word in options),
    )
    return NewEntry(SKILL, _DESCRIPTIONS[language].format(folder=folder), content)


def language_of(text: str) -> str:
    """By the headings that `first_memory` would have given it. English if it has none."""
    return max(HEADINGS, key=lambda each: sum(title in text for title in HEADINGS[each].values()))
