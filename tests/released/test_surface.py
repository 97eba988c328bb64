from pathlib import Path

from surface import surface


def test_no_released_flag_name_or_key_has_gone():
    records = list(Path(__file__).parent.glob("surface-*.txt"))
    released = {line for record in records for line in record.read_text().splitlines()}
    assert "flag verify --against" in released
    assert sorted(released - surface()) == []
