"""The texts here are model-written, and none is part of the fit."""

import base64
import hashlib
import time

import pytest
import tiktoken
from hypothesis import given
from hypothesis import strategies as st

from sevenfold.tokens.estimate import TABLE, estimate
from sevenfold.tokens.estimate_features import pieces

DIGESTS = [hashlib.sha256(bytes([number])).digest() for number in range(12)]
NOTES = {
    "English notes": """\
## Deploys
- **Never** deploy on a Friday; ask Priya first (2026-03-14).
- Staging: `https://staging.example.org/api/v2/health`, config in `~/ops/k8s/values.yaml`.
- ⚠️ pgbouncer drops idle conns after 300s → set `keepalives_idle=60`

| Job | Owner | State |
|---|---|---|
| nightly-backfill | data | ✅ |
| rotateSigningKeys | infra | ❌ flaky |

```sh
make migrate ENV=staging && kubectl rollout status deploy/tides
```
""",
    "English prose": """\
She would rather hear bad news early than good news late, and she doesn't want apologies with it.
When the harbour gauge failed last winter we kept publishing stale readings for three days, because
nobody had thought to compare them with the almanac. Since then every forecast carries the age of
its newest observation, and anything older than an hour is shown in grey.
""",
    "simplified Chinese": """\
## 用户偏好
- 回复要简短，先给结论再解释原因，不要用客套话。
- 每周三下午开例会，纪要放在 `docs/meetings/` 目录下。
## 踩过的坑
- 缓存过期时间设得太短，高峰期数据库连接池被打满，已改为 600 秒。
- 小程序审核不允许诱导分享，上线前务必检查文案。
- 她对花生过敏，订餐时记得备注；出差优先选高铁靠窗的座位。
""",
    "traditional Chinese": """\
## 專案現況
- 訂單匯出功能已經上線，但發票號碼偶爾重複，懷疑是排程同時執行造成的。
- 客戶希望報表維持繁體中文，金額一律以新臺幣顯示。
| 項目 | 價格 | 備註 |
|---|---|---|
| 會議室 | 3,200 | 含投影設備 |
下週二之前要跟廠商確認機房搬遷的時間，並且備份所有資料庫。
""",
    "classical Chinese": """\
凡受命者，必先察其本末，而后动焉。事有未明，则问之；问而不得，则姑置之，毋妄断也。
每日既毕，录其所得于简，繁者删之，谬者正之，使后来者览而知其故。
夫記憶猶倉廩也，積而不理則腐，散而不收則竭。故善藏者取其精，棄其粗，雖歷久而彌新。
""",
    "Japanese in kana": """\
きょうはユーザーさんとゆっくりおしゃべりできて、とてもうれしかったです。
あしたのあさは、コーヒーをいれるまえにカレンダーとメールをチェックすること。
ダッシュボードのレイアウトがくずれていたので、スタイルシートをちょっとなおしておきました。
ねこのなまえは「こむぎ」で、かつおぶしがだいすきなんだそうです。
""",
    "Japanese in kanji": """\
## 決定事項
- 本番環境への反映は責任者承認後、平日午前中に限定する。
- 個人情報保護方針改定に伴い、顧客台帳の保存期間を五年間に短縮。
- 障害発生時は影響範囲、暫定対応、恒久対策を報告書に記載。
- 次回定例会議の議題：予算超過要因分析、外部委託契約更新、在庫管理機能の性能改善。
""",
    "Italian prose": """\
La nonna di Giulia abita ancora nel paese sopra il lago e non vuole saperne di trasferirsi in città.
Bisogna ricordarle l'appuntamento dal cardiologo, perché l'ultima volta se n'è dimenticata ed è
toccato aspettare altri quattro mesi. Preferisce le telefonate ai messaggi, possibilmente dopo
pranzo, e si offende moltissimo se qualcuno le parla come a una bambina.
""",
    "Italian jargon": """\
## Fatturazione elettronica
- **MAI** pushare su `main` senza aver lanciato i test d'integrazione.
- Lo scarto 00404 dello SdI indica una fattura duplicata: rigenerare il progressivo.
- Il commercialista vuole l'esportazione trimestrale con ritenuta d'acconto e imponibile separati.
- Da fare: rifattorizzare il middleware di autenticazione, poi deployare in collaudo.
""",
    "mixed languages": """\
- Release checklist: bump the version, 更新变更日志, then tag.
- 田中さんのレビューが終わるまで merge しないこと。
- Marco preferisce ricevere il riepilogo il venerdì mattina.
- 测试环境的 Redis 只有 2GB，跑 benchmark 前先 `FLUSHALL`。
- Keep answers short, and reply in the language of the question.
""",
}
OTHERS = {
    "hashes": "\n".join(digest.hex() for digest in DIGESTS),
    "base64": base64.b64encode(b"".join(DIGESTS)).decode(),
    "emoji": "🎉 🚀 🧠 🦞 👩‍💻 🇮🇹 ✨🔥💡 ❤️ 🙏🏽 📌 🐛 🧪 🗂️ ⏳ 🟢🟡🔴",
    "drawing": "┌" + "─" * 40 + "┐\n│ tides" + " " * 34 + "│\n└" + "─" * 40 + "┘\n" + "=" * 72,
    "Russian": "Перед выпуском нужно запустить все тесты и проверить, что копия базы создана.",
    "Korean": "배포하기 전에 모든 테스트를 실행하고 데이터베이스 백업이 끝났는지 확인해야 합니다.",
    "Hindi": "नया संस्करण जारी करने से पहले सभी परीक्षण चलाएँ और टीम को सूचना दें।",
    "Thai": "ก่อนเผยแพร่เวอร์ชันใหม่ต้องทดสอบระบบทั้งหมดและสำรองข้อมูลให้เรียบร้อย",
    "German": "Vor jeder Veröffentlichung müssen alle Tests laufen und die Daten gesichert sein.",
}
FORMS = {
    "plain": lambda text: text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "quoted": lambda text: "".join(f"> {line}" for line in text.splitlines(keepends=True)),
}
RUNS = [" ", "\n", "\r\n", " \t", "a", "A", "aB", "7", "-", "-=", "!", "的", "\0", "\ud800", "😀"]


@pytest.fixture
def count(vocabularies):
    encoding = tiktoken.get_encoding("o200k_base")
    return lambda text: len(encoding.encode_ordinary(text))


@pytest.mark.parametrize("form", FORMS)
def test_notes_are_within_a_tenth(count, form):
    texts = {name: FORMS[form](text) for name, text in NOTES.items()}
    exact = {name: count(text) for name, text in texts.items()}
    assert {name: estimate(text) for name, text in texts.items()} == pytest.approx(exact, rel=0.1)


def test_single_lines_are_close(count):
    for line in "".join(NOTES.values()).splitlines():
        assert estimate(line) == pytest.approx(count(line), rel=0.15, abs=2), line


def test_other_scripts_and_non_words_stay_sane(count):
    exact = {name: count(text) for name, text in OTHERS.items()}
    assert {name: estimate(text) for name, text in OTHERS.items()} == pytest.approx(exact, rel=0.3)


@given(st.text(st.characters(exclude_categories=())))
def test_any_text_costs_between_one_token_and_its_bytes(text):
    assert bool(text) <= estimate(text) <= len(text.encode(errors="surrogatepass"))


def test_every_character_is_in_a_piece():
    text = "".join(map(chr, range(0x110000)))
    assert "".join(pieces(text)) == text


@pytest.mark.parametrize("unit", RUNS, ids=ascii)
def test_a_run_of_a_million_is_quick_and_not_free(unit):
    text = unit * (1_000_000 // len(unit))
    start = time.process_time()
    assert estimate(text) > 5000
    assert time.process_time() - start < 5


def test_the_table_is_small():
    assert TABLE.stat().st_size < 100_000
