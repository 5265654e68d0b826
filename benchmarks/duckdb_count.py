"""The peer of `count`: L5/R5 in DuckDB, from text with a sentence on each line.

Words are numbered first, and the table is written as Parquet. Unlike ours, it counts a token twice
where two spans of a node overlap, which saves it work.
Usage: duckdb_count.py TEXT OUT.parquet [NODES.txt]
"""

import sys

import duckdb

LINES = """read_csv($file, columns = {'line': 'VARCHAR'}, header = false, delim = '\x01',
                    quote = '', auto_detect = false)"""
TOKENS = f"""
CREATE TEMP TABLE text AS
SELECT sentence, unnest(words) AS word
FROM (SELECT row_number() OVER ()::INTEGER AS sentence, string_split(lower(line), ' ') AS words
      FROM {LINES})
"""
WORDS = """
CREATE TEMP TABLE words AS
SELECT row_number() OVER ()::INTEGER AS id, word, count(*) AS f2 FROM text GROUP BY word;
CREATE TEMP TABLE tokens AS
SELECT (text.rowid + 5 * sentence)::INTEGER AS place, id FROM text JOIN words USING (word);
"""
# Sentences lie five places apart, so no offset reaches into the next one.
OF_NODES = f"""
SELECT a.id AS node, b.id AS collocate, count(*) AS f
FROM (SELECT id, place + d AS place
      FROM tokens JOIN words USING (id) JOIN {LINES} ON word = line,
           (SELECT range::INTEGER AS d FROM range(-5, 6) WHERE range <> 0)) a
JOIN tokens b USING (place)
GROUP BY ALL
"""
# The span is symmetric, so each pair is counted one way round and then turned.
OF_ALL = """
WITH once AS MATERIALIZED (
    SELECT least(a.id, b.id) AS x, greatest(a.id, b.id) AS y, count(*) AS f
    FROM (SELECT id, place + d AS place
          FROM tokens, (SELECT range::INTEGER AS d FROM range(1, 6))) a
    JOIN tokens b USING (place)
    GROUP BY ALL)
SELECT x AS node, y AS collocate, f * (1 + (x = y)::INTEGER) AS f FROM once
UNION ALL SELECT y, x, f FROM once WHERE x <> y
"""
TABLE = """
COPY (SELECT a.word AS node, b.word AS collocate, f, f1, b.f2, (SELECT count(*) FROM text) AS N
      FROM pairs
      JOIN (SELECT node, sum(f)::BIGINT AS f1 FROM pairs GROUP BY node) USING (node)
      JOIN words a ON a.id = pairs.node JOIN words b ON b.id = pairs.collocate)
TO $file (FORMAT parquet)
"""


def main(text, out, nodes=None):
    duckdb.execute(TOKENS, {"file": text})
    duckdb.execute("SET preserve_insertion_order = false")
    duckdb.execute(WORDS)
    pairs, parameters = (OF_NODES, {"file": nodes}) if nodes else (OF_ALL, {})
    duckdb.execute(f"CREATE TEMP TABLE pairs AS {pairs}", parameters)
    duckdb.execute(TABLE, {"file": out})


if __name__ == "__main__":
    main(*sys.argv[1:])
