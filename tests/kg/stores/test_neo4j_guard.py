import pytest

from ricekg import RicekgError
from ricekg.kg.stores.neo4j.guard import check_neo4j_query


@pytest.mark.parametrize(
    "cypher",
    [
        "RETURN apoc.cypher.runFirstColumnSingle('RETURN 1', {})",
        "RETURN `apoc`.`version` /* */ ()",
        "RETURN `apoc.version`()",
        "RETURN '\\u0027 AS a'",
        "CALL { USE other MATCH (n) RETURN n } RETURN n",
        "RETURN 1 AS a UNION show transactions",
        "LOAD CSV FROM 'file:///genes.csv' AS row RETURN row",
        "CALL dbms.listConfig()",
    ],
)
def test_what_only_neo4j_could_do_is_refused(cypher):
    with pytest.raises(RicekgError):
        check_neo4j_query(cypher)


def test_ordinary_queries_pass_the_guard():
    check_neo4j_query("CALL db.labels()")
    check_neo4j_query(
        "MATCH (n {use: 'apoc.version() \\\\u'}) // SHOW\n"
        "WHERE n.show IN (n.msu[1..size(n.msu)]) RETURN duration.between(date(), date()) AS `use`"
    )
