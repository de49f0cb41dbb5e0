import pytest
from papermill.translators import translate_parameters

from schedbook.runs import check_parameters

DEFAULTS = 'exact = True\nsizes = [8, 16]\njobs = 10**6\nfile = ""'


def injected(**values):
    return translate_parameters("python3", "python", values)


def after(*cells):
    namespace = {"_ih": ["", "not Python at all", *cells]}
    for cell in cells:
        exec(cell, namespace)
    for _ in range(2):
        check_parameters(namespace)
    return repr([namespace[name] for name in ("exact", "sizes", "jobs", "file")])


def test_injected_values_take_the_types_of_their_defaults():
    cell = injected(exact="false", sizes="[16,32]", jobs=1e3, file=2024, PAPERMILL_INPUT_PATH="x")
    assert after(DEFAULTS, cell) == "[False, [16, 32], 1000, '2024']"


def test_a_value_of_the_wrong_kind_is_named():
    with pytest.raises(ValueError, match="parameter exact is 'perhaps', but must be true or false"):
        after(DEFAULTS, injected(exact="perhaps"))


def test_a_misspelt_name_is_refused():
    with pytest.raises(ValueError, match=r"no parameter 'jbos'\. Did you mean jobs\?"):
        after(DEFAULTS, injected(jbos=7))


def test_defaults_may_be_headed_like_papermills_cell_or_share_a_line():
    cell = f"# Parameters\n{DEFAULTS}\nlow, high = 1, 2"
    assert after(cell, injected(jobs=1e3, low=0)) == "[True, [8, 16], 1000, '']"


def test_a_readers_own_edit_is_left_alone():
    edited = DEFAULTS.replace("10**6", "2.5")
    assert after(DEFAULTS, edited) == "[True, [8, 16], 2.5, '']"
    assert after(DEFAULTS, injected(jobs=5), edited) == "[True, [8, 16], 2.5, '']"


def test_a_script_is_left_alone():
    namespace = {"exact": "false"}
    check_parameters(namespace)
    assert namespace == {"exact": "false"}
