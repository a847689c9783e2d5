// Reads a JSON list of statements, and prints the errors that Neo4j's own analyser finds in each.
const { lintCypherQuery, isNotParamError, testData } = require("@neo4j-cypher/language-support");

const { functions, procedures } = testData.mockSchema;
const ERROR = 1;
const errors = (statement) =>
  lintCypherQuery(statement, { functions, procedures, defaultLanguage: "CYPHER 5" })
    .diagnostics.filter((found) => found.severity === ERROR && isNotParamError(found))
    .map((found) => found.message);

console.log(JSON.stringify(JSON.parse(require("node:fs").readFileSync(0, "utf8")).map(errors)));
