"""Finds the reader for a model, and opens the file that holds one."""

import os
import re
import warnings
import zipfile
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from rulec.converters.fitted import Link, Reading
from rulec.converters.refusals import kind_of
from rulec.converters.training import Training
from rulec.spec.faults import RulecError
from rulec.words import cause_of

_PICKLES = {".pkl", ".pickle", ".joblib", ".jbl", ".sav"}
_OTHER_FORMATS = {".onnx", ".pmml", ".rds", ".rdata", ".rda", ".cbm", ".h5", ".pt", ".keras"}
_TABLES = ("pandas", "polars", "pyarrow")
# Parts of the models that convert which skops leaves to its caller. None runs code of the file's. The nodes of a tree
# are checked before the model is asked anything, since scikit-learn follows them blindly.
_SAFE_TYPES = re.compile(
    r"""collections\.OrderedDict | functools\.partial | numpy\.dtype
    | (lightgbm\.basic|xgboost\.core)\.Booster
    | (lightgbm\.sklearn\.LGBM|xgboost\.sklearn\.XGB(RF)?)(Classifier|Regressor)
    | scipy\._lib\.array_api_compat\.numpy\._aliases\.asarray | scipy\.interpolate\._bsplines\._?BSpline
    | sklearn\.(
        calibration\._(CalibratedClassifier|SigmoidCalibration) | compose\._column_transformer\.make_column_selector
        | tree\._tree\.Tree | ensemble\._hist_gradient_boosting\.predictor\.TreePredictor
        | feature_selection\._(univariate_selection|mutual_info)\.(chi2|(f|mutual_info)_(classif|regression))
        | metrics\._(classification|ranking|regression)\.[a-z0-9_]+_(score|loss|error)
        | metrics\._scorer\._(Curve|Passthrough)?Scorer | model_selection\._split\.\w*(KFold|Split)
        | utils\._metadata_requests\.(Method)?MetadataRequest | utils\.validation\.check_array
    )""",
    re.VERBOSE,
)


def read(model: Any, training: Training, trust: bool, link: Link | None, estimates: str | None) -> Reading:
    is_path = isinstance(model, str | os.PathLike)
    opened = _open(Path(model).expanduser(), trust) if is_path else model
    if (is_path and opened is None) or kind_of(opened, *_TABLES):
        from rulec.converters import coefficients

        return coefficients.read(model if opened is None else opened, training, link, estimates)
    if link or estimates:
        raise RulecError("A link or a kind of estimate is given only for a table of coefficients. A model has its own.")
    try:
        return _read_model(opened, training)
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        what = f"The model in {model}" if is_path else f"This {type(model).__name__}"
        raise RulecError(
            f"{what} is not fitted, is damaged, or is from another version of its library: {error}"
        ) from error


def _read_model(model: Any, training: Training) -> Reading:
    # Each library takes seconds to import, so only the model's own is.
    is_booster = kind_of(model, "xgboost", "lightgbm") == "Booster"
    module = "boosters" if is_booster else "regressions" if kind_of(model, "statsmodels") else "estimators"
    reading: Reading = import_module(f"rulec.converters.{module}").read(model, training.headers)
    return reading


def _open(path: Path, trust: bool) -> Any:
    """The model in a file, or None if it may be a table."""
    try:
        with path.open("rb") as file:
            start = file.read(16)
    except OSError as error:
        raise RulecError(f"Cannot read {path}: {error.strerror or error}.") from None
    if path.suffix.lower() in _OTHER_FORMATS:
        raise RulecError(
            f"{path}: {path.suffix} files cannot be converted. Give the fitted model, or its coefficients."
        )
    opener = _opener(path, start)
    if opener is _pickle and not trust:
        raise RulecError(
            f"{path} is a pickle, and opening one runs whatever code is in it. If you know where it came from, "
            "add --trust (trust=True in Python). A .skops file or a booster's own file needs no trust."
        )
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("error", "Trying to unpickle estimator")
            return opener(path, trust) if opener else None
    except RulecError:
        raise
    except Exception as error:  # A damaged or foreign file can make a loader raise anything.
        raise RulecError(f"Cannot load the model in {path}: {cause_of(error)}") from None


def _opener(path: Path, start: bytes) -> Callable[[Path, bool], Any] | None:
    if start.startswith(b"\x80") or _PICKLES.intersection(suffix.lower() for suffix in path.suffixes):
        return _pickle
    if path.suffix == ".skops" or (zipfile.is_zipfile(path) and zipfile.Path(path, "schema.json").exists()):
        return _skops
    if start.lstrip().startswith(b"{") or path.suffix in (".json", ".ubj"):
        return _xgboost
    return _lightgbm if start.split()[:1] == [b"tree"] else None


def _extra(module: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError:
        name = module.partition(".")[0]
        raise RulecError(f"This file needs {name}. Install it with: pip install {name}") from None


def _pickle(path: Path, trust: bool) -> Any:
    return import_module("joblib").load(path)


def _skops(path: Path, trust: bool) -> Any:
    skops = _extra("skops.io")
    types = skops.get_untrusted_types(file=path)
    if not trust and (unknown := [name for name in types if not _SAFE_TYPES.fullmatch(name)]):
        raise RulecError(
            f"{path} holds {', '.join(unknown)}, which could run code. If you know where it came from, "
            "add --trust (trust=True in Python)."
        )
    return skops.load(path, trusted=types)


def _xgboost(path: Path, trust: bool) -> Any:
    from rulec.converters.xgboost_trees import best_of

    content = path.read_bytes()
    if b"learner" not in content:
        raise RulecError(f"{path} is not a model that XGBoost or LightGBM wrote with save_model().")
    booster = _extra("xgboost").Booster(model_file=bytearray(content))
    return best_of(booster) if booster.attr("scikit_learn") else booster


def _lightgbm(path: Path, trust: bool) -> Any:
    text = path.read_text(encoding="utf-8")
    # LightGBM ends the process on a file that is cut short.
    if "\npandas_categorical:" not in text and "\nend of parameters" not in text:
        raise RulecError(f"{path} is cut short: it is not a whole LightGBM model.")
    return _extra("lightgbm").Booster(model_str=text)
