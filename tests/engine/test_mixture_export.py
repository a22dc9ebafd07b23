import numpy as np
import openpyxl

from engine.analysis.band import Band
from engine.library.library import Library
from engine.models.recognition import model_key


def sheet_values(path, title):
    columns, *rows = openpyxl.load_workbook(path)[title].values
    return {column: np.array(cells) for column, *cells in zip(columns, *rows, strict=True)}


def block(values, statistic):
    return np.column_stack([cells for column, cells in values.items() if column.startswith(statistic)])


def test_the_workbook_holds_the_very_mixture_that_recognises(enrolled, speakerid, tmp_path):
    speakerid("settings", "--method", "lpcc-voiced-pitch", "--components", "4", "--covariance", "full")
    speakerid("mixtures", tmp_path / "out.xlsx", "june")
    with Library(enrolled) as library:
        settings = library.settings()
        model = library.models(model_key(settings.method, settings.analysis, Band.WIDE))["June"]
    values = sheet_values(tmp_path / "out.xlsx", "June")
    assert np.allclose(values["Weight"], model["weights"])
    assert np.allclose(block(values, "Mean"), model["means"])
    assert np.allclose(block(values, "Variance"), np.diagonal(model["covariances"], axis1=1, axis2=2))
    assert np.allclose(values["Covariance: LPCC 2, log10 F0"], model["covariances"][:, 1, 16])


def test_everybody_has_a_sheet_by_the_default_method_and_names_stay_text(enrolled, speakerid, tmp_path):
    speakerid("rename", "Carlo", "=SUM(A1)")
    speakerid("mixtures", tmp_path / "out.xlsx")
    workbook = openpyxl.load_workbook(tmp_path / "out.xlsx")
    assert workbook.sheetnames == ["=SUM(A1)", "Allison", "June"]
    assert workbook["=SUM(A1)"]["A2"].data_type == "s"
    values = sheet_values(tmp_path / "out.xlsx", "June")
    assert np.isclose(values["Weight"].sum(), 1, atol=1e-3)
    assert (block(values, "Variance") > 0).all()


def test_nobody_and_a_wrong_suffix_are_refused(speakerid, tmp_path):
    assert "Nobody is enrolled" in speakerid("mixtures", tmp_path / "out.xlsx", status=1).stderr
    assert ".xlsx" in speakerid("mixtures", tmp_path / "out.doc", status=2).stderr
