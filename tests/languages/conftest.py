import random

import pytest

import hybrid_mt

# English, Japanese, Chinese and Thai.
THINGS = [
    ("file", "ファイル", "文件", "แฟ้ม"),
    ("image", "画像", "图像", "ภาพ"),
    ("window", "ウィンドウ", "窗口", "หน้าต่าง"),
    ("page", "ページ", "页面", "กระดาษ"),
    ("table", "表", "表格", "ตาราง"),
    *[(name,) * 4 for name in ("gzip", "PNG", "%s")],
]
ACTIONS = [
    ("open", "開く", "打开", "เปิด"),
    ("save", "保存", "保存", "บันทึก"),
    ("delete", "削除", "删除", "ลบ"),
    ("print", "印刷", "打印", "พิมพ์"),
]
FRAMES = [
    ("{action} {thing}.", "{thing}を{action}。", "{action}{thing}。", "{action}{thing}"),
    ("{action} {thing}", "{thing}を{action}", "{action}{thing}", "{action}{thing}"),
    ('{action} "{thing}".', "「{thing}」を{action}。", "{action}“{thing}”。", "{action} “{thing}”"),
    ("{action}", "{action}", "{action}", "{action}"),
    ("{thing}: {other}", "{thing}：{other}", "{thing}：{other}", "{thing}: {other}"),
    ("{thing} ({other})", "{thing}（{other}）", "{thing}（{other}）", "{thing} ({other})"),
    (
        "{action} {thing}, then {action} {other}.",
        "{thing}を{action}、次に{other}を{action}。",
        "{action}{thing}，然后{action}{other}。",
        "{action}{thing} แล้ว{action}{other}",
    ),
]
COLUMNS = "en", "ja", "zh", "th"


def _line(language, frame, action, thing, other):
    at = COLUMNS.index(language)
    line = frame[at].format(action=action[at], thing=thing[at], other=other[at])
    return line[0].upper() + line[1:] if language == "en" and line[:4] != "gzip" else line


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    def train(source, target, pairs, **options):
        folder = tmp_path_factory.mktemp(f"{source}-{target}")
        for language, lines in zip((source, target), zip(*pairs, strict=True), strict=True):
            (folder / f"train.{language}").write_text("\n".join(lines) + "\n", encoding="utf-8")
        how = {"nnjm": "none", "tuning_iterations": 0, **options}
        hybrid_mt.train(source, target, in_domain=folder / "train", out=folder / "system", **how)
        return folder / "system"

    return train


@pytest.fixture(scope="session")
def labels(trained):
    """Gives a translator of a sliver of software text, between any two of the four languages."""
    made = {}

    def translator(*languages):
        if languages not in made:
            rng = random.Random(0)
            drawn = [[*map(rng.choice, (FRAMES, ACTIONS, THINGS, THINGS))] for _ in range(1500)]
            pairs = [[_line(language, *own) for language in languages] for own in drawn]
            made[languages] = hybrid_mt.Translator(trained(*languages, pairs))
        return made[languages]

    return translator
