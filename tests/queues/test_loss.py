"""What `compare` says of each statement."""

import pytest

from sevenfold.language.fates import outcomes
from sevenfold.language.fates.compare import compare
from sevenfold.language.words.quantities import quantities

OTHERS = "- The kiln room is swept on Mondays.\n- Glazes are mixed by the technician.\n"


def fates(before, after):
    return [statement.fate.value for statement in compare(before, after)]


def told(before, after):
    return [(statement.fate.value, statement.why) for statement in compare(before, after)]


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ("A locker is rented for 21 days.", "Lockers: 14 days.", "21 days → 14 days"),
        ("A locker is rented for two weeks.", "Lockers: 2 months.", "two weeks → 2 months"),
        ("The van is washed on Friday.", "Wash the van on Thursday.", "Friday → Thursday"),
        ("Orders are saved in `out/a.csv`.", "Orders: `out/b.csv`.", "out/a.csv → out/b.csv"),
        ("Build it with `make`.", "Build with `make -B`.", "make → make -B"),
        ("Prices never include delivery.", "Prices include delivery.", "“never” is gone"),
        ("Prices include delivery.", "Prices do not include delivery.", "“do not” is new"),
        ("A crate holds at most 9 jars.", "Crate: at least 9 jars.", "at most → at least"),
        ("Renew a locker unless it is reserved.", "Renew lockers.", "lost “unless it is reserved”"),
        ("On staging, you can wipe the queue.", "You can wipe the queue.", "lost “On staging”"),
        ("Invoices must be signed.", "Invoices should be signed.", "must → should"),
        (
            "The cellar is aired only in dry weather.",
            "The cellar is aired in dry weather.",
            "lost “only”",
        ),
        ("Sell two pies with two cups of tea.", "Sell six pies with two cups of tea.", "two → six"),
        ("Adults pay 9 and children pay 4.", "Adults 4, children 9.", "9 ↔ 4"),
        ("发票必须由经理签字。", "发票建议由经理签字。", "必须 → 建议"),
        ("押金不可以退还。", "押金可以退还。", "“不可以” is gone"),
        ("如果下雨，活动改在室内举行。", "活动改在室内。", "lost “如果下雨”"),
        ("Il noleggio dura tre giorni.", "Noleggio: 5 giorni.", "tre giorni → 5 giorni"),
        (
            "Le fatture devono essere firmate.",
            "Le fatture possono essere firmate.",
            "devono → possono",
        ),
    ],
)
def test_a_change_is_named(old, new, why):
    [statement, *others] = compare(f"- {old}\n{OTHERS}", f"{OTHERS}- {new}\n")
    assert (statement.fate, statement.becomes, statement.why) == ("changed", new, why)
    assert [other.fate for other in others] == ["kept", "kept"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("A locker is rented for a period of two weeks.", "Lockers are rented for 14 days."),
        ("You must never share the door code.", "Don't share the door code."),
        ("Do not forget to lock the shed.", "Lock the shed."),
        ("Sand the wood before you paint it.", "Paint the wood after sanding."),
        ("每个星期五需要把仓库打扫一遍。", "周五打扫仓库。"),
        ("Il magazzino viene pulito ogni due giorni.", "Pulire il magazzino ogni 2 giorni."),
    ],
)
def test_a_faithful_rewording_is_no_loss(old, new):
    assert told(f"- {old}\n", f"- {new}\n") == [("reworded", "")]


def test_joined_statements_each_get_their_own_clause():
    before = "The ferry leaves at 9:15. Tickets are sold in the kiosk. Dogs travel for free.\n"
    found = compare(before, "Tickets: kiosk; ferry leaves 9:15.\n")
    assert [(each.fate, each.becomes) for each in found] == [
        ("reworded", "ferry leaves 9:15."),
        ("reworded", "Tickets: kiosk"),
        ("dropped", ""),
    ]


def test_a_neighbour_with_the_same_words_does_not_hide_a_drop():
    before = "- The Android build has to be signed.\n- The desktop build has to be signed.\n"
    assert fates(before, "- Sign the Android build.\n") == ["reworded", "dropped"]
    assert fates(before, "- The Android build has to be signed.\n") == ["kept", "dropped"]


def test_values_swapped_between_rows_change_both():
    before = "| Oven | Heat |\n|---|---|\n| bread | 230 |\n| cake | 170 |\n"
    assert fates(before, "Oven heat: bread 170, cake 230.\n") == ["reworded", "changed", "changed"]
    assert fates(before, "Oven heat: cake 170, bread 230.\n") == ["reworded"] * 3


def test_bare_values_are_told_apart_by_their_columns():
    prose = "The basic plan allows 3 seats and 20 projects.\n"
    table = "| Plan | {} | {} |\n|---|---|---|\n| basic | 20 | 3 |\n"
    assert fates(prose, table.format("Projects", "Seats")) == ["reworded"]
    assert told(prose, table.format("Seats", "Projects")) == [("changed", "3 ↔ 20")]
    assert fates(table.format("Projects", "Seats"), prose) == ["reworded", "reworded"]
    assert fates(table.format("Seats", "Projects"), prose) == ["reworded", "changed"]


def test_a_header_that_changes_the_sense_of_its_rows_is_a_loss():
    rows = "|---|---|\n| probe | 30 |\n"
    before = f"| Check | Timeout (s) |\n{rows}"
    assert fates(before, f"| Check | Timeout (ms) |\n{rows}") == ["changed", "kept"]
    assert fates(before, f"| Name | Wait (seconds) |\n{rows}") == ["reworded", "kept"]


def test_layout_and_position_change_nothing():
    before = "# A\n- Label every jar with\n  its date.\n# B\n1. **Close** the gate.\n"
    after = "\ufeff# Both\r\n* Close the gate\r\n\r\nLabel every jar with its date."
    assert fates(before, after) == ["kept", "kept"]


def test_a_repeat_is_kept_while_one_copy_stands():
    before = "# A\n- Close the gate.\n# B\n- Close the gate.\n- Please close the gate.\n"
    assert fates(before, "# A\n- Close the gate.\n") == ["kept", "kept", "reworded"]


def test_a_copy_under_another_heading_does_not_hide_a_change():
    before = "# Importer\n- The timeout is 30 s.\n# Mailer\n- The timeout is 30 s.\n"
    after = "# Importer\n- The timeout is 30 s.\n# Mailer\n- The timeout is 90 s.\n"
    assert told(before, after) == [("kept", ""), ("changed", "30 s → 90 s")]


def test_values_exchanged_between_headings_are_changed():
    text = "# Importer\n- The timeout is {} s.\n# Mailer\n- The timeout is {} s.\n"
    assert fates(text.format(30, 90), text.format(90, 30)) == ["changed", "changed"]


@pytest.mark.parametrize(
    ("was", "now", "why"),
    [
        ("## Never", "## Workflow", "no longer under “Never”"),
        ("## Workflow", "## Don't", "now under “Don't”"),
        ("## 禁止事项", "## 流程", "no longer under “禁止事项”"),
        ("## Staging", "## Production", "was under “Staging”, now under “Production”"),
        ("## If the disk is full", "## Upkeep", "no longer under “If the disk is full”"),
        ("## Daily workflow", "## Routine", ""),
    ],
)
def test_a_heading_can_change_a_statement_that_stays(was, now, why):
    line = "\n- Restart the database.\n"
    assert told(was + line, now + line) == [("changed" if why else "kept", why)]


def test_a_prohibition_may_move_from_the_lead_into_its_items():
    before = "Never do these:\n\n- Restart the database.\n- Edit the ledger.\n"
    after = "- Never restart the database.\n- Edit the ledger.\n"
    assert fates(before, after) == ["reworded", "reworded", "changed"]


def test_every_word_of_a_fence_counts():
    before = "```sh\nrsync -a --dry-run photos/ backup/\n```\n"
    assert fates(before, before.replace("```sh", "```")) == ["kept"]
    assert told(before, before.replace(" --dry-run", "")) == [("changed", "lost “--dry-run”")]
    assert fates(before, "Copy: `rsync -a --dry-run photos/ backup/`.\n") == ["reworded"]
    assert fates(before, "Nothing here.\n") == ["dropped"]


def test_a_pointer_that_leads_elsewhere_is_changed():
    line = "- [Firing]({}) — cones and cooling times\n"
    assert told(line.format("kiln.md"), line.format("oven.md")) == [
        ("changed", "kiln.md → oven.md")
    ]


def test_one_wrong_cell_is_found_in_a_long_table_that_became_a_list():
    before = "| Bin | Stock |\n|---|---|\n" + "".join(f"| b{n} | {n * 7} |\n" for n in range(80))
    after = "".join(f"- b{n}: {n * 7 + (n == 50)}\n" for n in reversed(range(80)))
    lost = [each for each in compare(before, after) if each.fate != "reworded"]
    assert [(each.text, each.why) for each in lost] == [("| b50 | 350 |", "350 → 351")]


def test_a_change_at_the_end_of_a_wall_of_text_is_found():
    wall = "and then stir the pot " * 200
    assert told(f"{wall}for 5 minutes", f"{wall}for 9 minutes") == [("changed", "“5” → “9”")]


def test_too_much_new_wording_is_compared_word_for_word(monkeypatch):
    monkeypatch.setattr(outcomes, "MOST_REWORDED", 10)
    found = told("- Please lock the shed.\n- Feed the hens.\n", "- Now lock the shed.\n")
    assert found == [("changed", "“Please” → “Now”"), ("dropped", "")]


@pytest.mark.parametrize("odd", ["", "---", "- ", "`", "🙂", "|||", "```", "不", "- no\n- if", "½"])
def test_a_text_with_hardly_a_word_is_no_trouble(odd):
    assert fates(OTHERS, odd) == ["dropped", "dropped"]
    assert set(fates(odd, OTHERS)) <= {"dropped"}


@pytest.mark.parametrize(
    "forms",
    [
        ("two", "2", "两个", "due volte", "twice"),
        ("1 h", "60 min", "un'ora", "一个小时"),
        ("Friday", "Fri", "周五", "venerdì"),
        ("4 pm", "16:00", "下午四点"),
        ("2,500", "2.500", "2.5k", "两千五", "duemilacinquecento", "two thousand five hundred"),
        ("30%", "thirty per cent", "百分之三十"),
        ("18 months", "un anno e mezzo"),
    ],
)
def test_a_quantity_is_the_same_however_it_is_written(forms):
    found = [quantity for form in forms for quantity in quantities(form)]
    assert len(found) == len(forms)
    assert len({(quantity.value, quantity.unit) for quantity in found}) == 1


def test_words_that_only_look_like_quantities_are_none():
    assert quantities("One may say that the rent is due soon. 统一处理") == []
