def test_the_samples_approvals_hold_enough_grain_values_to_learn_grades(sample_workspace):
    graded = sample_workspace.varieties(where="quality_grade<=3").drop_nulls("chalkiness_pct_min")
    assert graded["quality_grade"].value_counts().sort("quality_grade").rows() == [(1, 4), (2, 5), (3, 2)]
