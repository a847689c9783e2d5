"""What annotators predict from users' tables."""

from ricekg.core.messages import phrase
from ricekg.kg.layer import ANY_TERM, GENE, Kind, Layer, Property, Relationship

# fmt: off
LAYER = Layer(
    "predictions",
    order=90,
    kinds=(
        Kind("Sample", phrase("Sample"), phrase("a row of your table that is no other entity"),
             "MaterialSample", "#53616b", is_predicted=True),
        Kind("Outcome", phrase("Predicted class"), phrase("a class that one run of an annotator predicts"),
             "NamedThing", "#b5179e", is_predicted=True),
    ),
    relationships=(
        Relationship("PREDICTED_AS", ("Gene", "Sample", ANY_TERM), ("Outcome",),
                     phrase("a model's prediction"), phrase("predicted as"), phrase("predicted for"),
                     properties=("run", "model", "data_hash", "date", "probability", "metric", "score")),
        Relationship("PREDICTIVE_OF", GENE, ("Outcome",),
                     phrase("a model keeps choosing the gene as a feature"), phrase("predictive of"),
                     phrase("predicted by"),
                     properties=("run", "model", "data_hash", "date", "probability", "metric", "score")),
    ),
    edge_properties={
        "run": Property("text", "predictions: name of the annotator's run"),
        "model": Property("text", "predictions: method and model"),
        "data_hash": Property("text", "predictions: digest of the table"),
        "date": Property("text", "predictions: when it was made"),
        "probability": Property("number", "predictions: probability, or share of folds that chose the gene"),
        "metric": Property("text", "predictions: what `score` measures"),
    },
)
