"""Read files as people save them, and write them atomically."""

from socialrl.files.document import Document
from socialrl.files.errors import InputError, RunStopped
from socialrl.files.json_reader import parse_json_values, read_json, read_json_lines
from socialrl.files.numbers import Number, parse_number
from socialrl.files.sheet import Sheet
from socialrl.files.table_reader import read_table
from socialrl.files.text import read_bytes, read_text
from socialrl.files.writing import write_atomically
from socialrl.files.xml_reader import read_xml
from socialrl.files.yaml_reader import parse_yaml, read_yaml
