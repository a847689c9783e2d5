"""Cypher queries."""

import streamlit as st

from ricekg.ui.language import t
from ricekg.ui.session import workspace
from ricekg.ui.tables import table


def page() -> None:
    with st.form("cypher"):
        cypher = st.text_area("Cypher", "MATCH (g:Gene) RETURN g.id, g.name LIMIT 5")
        is_asked = st.form_submit_button(t("Run", "运行"), type="primary")
    if is_asked:
        table(workspace().query(cypher), "query", cells={}, header=str)
