//! `absorb.Formula`.

use std::hash::{DefaultHasher, Hash, Hasher};

use absorb::{BigRational, Numeric, Scenario};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple, PyType};

use crate::error::{raised, refusal};
use crate::options::is_collection;
use crate::scalars::{self, integer};
use crate::{grids, scenarios, work};

/// A ratio of polynomials in some parameters, in lowest terms. It holds wherever every weight is positive.
///
/// Calling it gives its exact value, or on arrays, an array of the nearest floats.
/// Formulas do arithmetic with each other and with numbers, and a result that has
/// no parameter is a `Fraction`.
///
/// >>> p = absorb.Formula("p")
/// >>> odds = p**2 / (1 - (1 - p) ** 2)
/// >>> odds
/// Formula('p / (2 - p)')
/// >>> odds(p=0.5), odds.derivative("p")(p=0)
/// (Fraction(1, 3), Fraction(1, 2))
#[pyclass(frozen, module = "absorb")]
pub(crate) struct Formula(absorb::Formula);

/// A `Fraction` if the formula has no parameter.
pub(crate) fn to_python<'py>(
    py: Python<'py>,
    formula: &absorb::Formula,
) -> PyResult<Bound<'py, PyAny>> {
    match formula.as_fraction() {
        Some(exact) => scalars::fraction(py, &exact),
        // Only an undefined formula has neither a value nor a parameter.
        None if formula.parameters().next().is_none() => {
            Err(refusal("the formula divides by zero, or is too long to work out"))
        }
        None => Formula(formula.clone()).into_bound_py_any(py),
    }
}

/// A formula, a number, or the text of either.
pub(crate) fn from_python(value: &Bound<PyAny>) -> PyResult<absorb::Formula> {
    if let Ok(formula) = value.cast::<Formula>() {
        return Ok(formula.get().0.clone());
    }
    let given = scalars::given(value)?;
    match (given.exact(), given) {
        (Ok(exact), _) => Ok(exact.into()),
        (Err(_), absorb::format::Given::Text(text)) => text.parse().map_err(raised),
        (Err(error), _) => Err(raised(error)),
    }
}

/// The parameters' values in a mapping.
pub(crate) fn values(mapping: &Bound<PyAny>) -> PyResult<Vec<(String, BigRational)>> {
    let mut values = Vec::new();
    for item in
        mapping.call_method0("items").and_then(|items| items.try_iter()).map_err(no_values)?
    {
        let (name, value): (Bound<PyAny>, Bound<PyAny>) = item?.extract().map_err(no_values)?;
        values.push((name.str()?.to_string_lossy().into(), scalars::exact(&value)?));
    }
    Ok(values)
}

fn no_values(_: PyErr) -> PyErr {
    refusal(r#"these are not the values of parameters: give a dict such as {"p": 0.6}"#)
}

type Operation = fn(absorb::Formula, absorb::Formula) -> absorb::Formula;

impl Formula {
    /// Leaves anything but a formula or a plain number to its own arithmetic, as SymPy and numpy have.
    fn combined<'py>(
        &self,
        other: &Bound<'py, PyAny>,
        operation: Operation,
    ) -> PyResult<Bound<'py, PyAny>> {
        let py = other.py();
        if !is_operand(other)? {
            return Ok(py.NotImplemented().into_bound(py));
        }
        let (own, other) = (self.0.clone(), from_python(other)?);
        to_python(py, &work::run_aside(py, move || Ok(operation(own, other)))?)
    }
}

fn is_operand(value: &Bound<PyAny>) -> PyResult<bool> {
    let number = value.py().import("numbers")?.getattr("Number")?;
    Ok(value.is_instance_of::<Formula>() || value.is_instance(&number)?)
}

#[pymethods]
impl Formula {
    #[new]
    fn new(text: &Bound<PyAny>) -> PyResult<Self> {
        let (py, text) = (text.py(), text.str()?.to_string_lossy().into_owned());
        work::run_aside(py, move || text.parse()).map(Self)
    }

    /// The names that occur in the formula, in order.
    #[getter]
    fn parameters(&self) -> Vec<&str> {
        self.0.parameters().collect()
    }

    #[pyo3(signature = (values = None, /, **more))]
    fn __call__<'py>(
        &self,
        py: Python<'py>,
        values: Option<&Bound<PyAny>>,
        more: Option<&Bound<PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let given = PyDict::new(py);
        for mapping in values.into_iter().chain(more.map(Bound::as_any)) {
            given.call_method1("update", (mapping.call_method0("items").map_err(no_values)?,))?;
        }
        if given.values().iter().any(|value| is_collection(&value)) {
            return py
                .import("absorb._formulas")?
                .call_method1("on_arrays", (Self(self.0.clone()), given));
        }
        let (own, all) = (self.0.clone(), self::values(&given)?);
        scalars::fraction(py, &work::run_aside(py, move || own.at(all))?)
    }

    /// The bytes of the nearest float to its value in each row of some columns.
    fn _at_each<'py>(&self, columns: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let (own, all) = (self.0.clone(), scenarios::table(columns, 0)?);
        let value = move |scenario: Scenario| {
            let numbers =
                scenario.values().filter_map(|(name, value)| Some((name, value.number()?)));
            own.at(numbers).map(|value| value.as_f64())
        };
        grids::float_bytes(columns.py(), &work::run_aside(columns.py(), move || all.run(value))?)
    }

    /// The derivative by a parameter.
    fn derivative<'py>(&self, py: Python<'py>, parameter: String) -> PyResult<Bound<'py, PyAny>> {
        let own = self.0.clone();
        to_python(py, &work::run_aside(py, move || Ok(own.derivative(&parameter)))?)
    }

    /// The same formula in SymPy, with a plain `Symbol` for each parameter.
    fn to_sympy<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let sympy = py.import("sympy")?;
        let product = |(coefficient, powers): (_, Vec<(&str, usize)>)| {
            py.check_signals()?;
            let mut factors = vec![integer(py, &coefficient)?];
            for (name, power) in powers {
                factors.push(sympy.call_method1("Symbol", (name,))?.pow(power, py.None())?);
            }
            sympy.call_method1("Mul", PyTuple::new(py, factors)?)
        };
        let [top, bottom] = self.0.terms().unwrap_or_default().map(|terms| {
            let terms = terms.into_iter().map(product).collect::<PyResult<Vec<_>>>()?;
            sympy.call_method1("Add", PyTuple::new(py, terms)?)
        });
        top?.div(bottom?)
    }

    /// `sympy.sympify` looks for this.
    fn _sympy_<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.to_sympy(py)
    }

    fn __str__(&self) -> String {
        format!("{:#}", self.0)
    }

    fn __repr__(&self) -> String {
        format!("Formula('{:#}')", self.0)
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.0 == other.0
    }

    fn __hash__(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.0.to_string().hash(&mut hasher);
        hasher.finish()
    }

    /// A pickle holds the terms, since text has a limit on its length.
    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let restore = py.get_type::<Self>().getattr("_from_terms")?;
        (restore, (self.0.terms().unwrap_or_default(),)).into_bound_py_any(py)
    }

    #[classmethod]
    fn _from_terms(class: &Bound<PyType>, parts: [Vec<Term>; 2]) -> PyResult<Self> {
        let [top, bottom] = parts;
        work::run_aside(class.py(), move || Ok(sum(&top)? / sum(&bottom)?)).map(Self)
    }

    fn __neg__(&self) -> Self {
        Self(-&self.0)
    }

    fn __add__<'py>(&self, other: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        self.combined(other, |own, other| own + other)
    }

    fn __radd__<'py>(&self, other: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        self.__add__(other)
    }

    fn __sub__<'py>(&self, other: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        self.combined(other, |own, other| own - other)
    }

    fn __rsub__<'py>(&self, other: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        self.combined(other, |own, other| other - own)
    }

    fn __mul__<'py>(&self, other: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        self.combined(other, |own, other| own * other)
    }

    fn __rmul__<'py>(&self, other: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        self.__mul__(other)
    }

    fn __truediv__<'py>(&self, other: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        self.combined(other, |own, other| own / other)
    }

    fn __rtruediv__<'py>(&self, other: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        self.combined(other, |own, other| other / own)
    }

    fn __pow__<'py>(
        &self,
        power: &Bound<'py, PyAny>,
        _modulus: Option<Bound<PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (py, own) = (power.py(), self.0.clone());
        let power: i16 = power.extract().map_err(|_| {
            refusal("a formula's power must be a whole number, of at most 32767 in size")
        })?;
        to_python(py, &work::run_aside(py, move || Ok(own.pow(power.into())))?)
    }
}

type Term = (absorb::BigInt, Vec<(String, u16)>);

/// Adds by halves, since adding one term at a time would copy the sum for each.
fn sum(terms: &[Term]) -> absorb::Result<absorb::Formula> {
    match terms {
        [] => Ok(absorb::Formula::default()),
        [(coefficient, powers)] => {
            let start = BigRational::from_integer(coefficient.clone()).into();
            powers.iter().try_fold(start, |product: absorb::Formula, (name, power)| {
                Ok(product * name.parse::<absorb::Formula>()?.pow((*power).into()))
            })
        }
        _ => {
            let (first, second) = terms.split_at(terms.len() / 2);
            Ok(sum(first)? + sum(second)?)
        }
    }
}
