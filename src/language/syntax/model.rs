//! The parts of a model.

use super::tokens::{Kind, Parser, Token, without_blanks};
use super::tree::{Expression, Form, Name};
use crate::language::term::Type;
use crate::message::fault::{Parsed, refuse};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum ModelKind {
    Steps,
    Rates,
    #[default]
    Choices,
}

const OTHER_KINDS: [&str; 14] = [
    "pta", "pomdp", "popta", "smg", "csg", "tsg", "tptg", "lts", "ma", "ctmdp", "idtmc", "imdp",
    "ipomdp", "gsmp",
];

fn kind_named(word: &str) -> Option<ModelKind> {
    match word {
        "dtmc" | "probabilistic" => Some(ModelKind::Steps),
        "ctmc" | "stochastic" => Some(ModelKind::Rates),
        "mdp" | "nondeterministic" => Some(ModelKind::Choices),
        _ => None,
    }
}

/// Whether a text starts as a model does, and has a module.
pub(crate) fn is_model(text: &str) -> bool {
    let start = without_blanks(text);
    let word =
        start.split(|own: char| own.is_whitespace() || own == '/').next().unwrap_or_default();
    let is_opening =
        ["const", "global", "formula", "module", "label", "rewards", "init"].contains(&word);
    (is_opening || kind_named(word).is_some() || OTHER_KINDS.contains(&word))
        && start.contains("module")
}

/// What a file of properties may hold too.
#[derive(Clone, Debug, Default)]
pub(crate) struct Definitions {
    pub(crate) constants: Vec<Constant>,
    pub(crate) formulas: Vec<(Name, Expression)>,
    pub(crate) labels: Vec<(Name, Expression)>,
}

#[derive(Clone, Debug)]
pub(crate) struct Constant {
    pub(crate) name: Name,
    pub(crate) of_type: Type,
    pub(crate) value: Option<Expression>,
}

#[derive(Debug, Default)]
pub(crate) struct ModelTree {
    pub(crate) kind: ModelKind,
    pub(crate) definitions: Definitions,
    pub(crate) globals: Vec<Declaration>,
    pub(crate) modules: Vec<Module>,
    pub(crate) initial: Option<Expression>,
    pub(crate) rewards: Vec<RewardTree>,
}

/// Of a variable.
#[derive(Debug)]
pub(crate) struct Declaration {
    pub(crate) name: Name,
    pub(crate) of_type: Type,
    pub(crate) range: Option<[Expression; 2]>,
    pub(crate) initial: Option<Expression>,
}

#[derive(Debug)]
pub(crate) struct Module {
    pub(crate) name: Name,
    /// The module that this is a copy of, with the old and the new names.
    pub(crate) copies: Option<(Name, Vec<[Name; 2]>)>,
    pub(crate) variables: Vec<Declaration>,
    pub(crate) commands: Vec<CommandTree>,
}

#[derive(Debug)]
pub(crate) struct CommandTree {
    pub(crate) at: usize,
    /// It is empty if the command has no label.
    pub(crate) action: Box<str>,
    pub(crate) guard: Expression,
    pub(crate) updates: Vec<UpdateTree>,
}

#[derive(Debug)]
pub(crate) struct UpdateTree {
    pub(crate) weight: Expression,
    pub(crate) assignments: Vec<(Name, Expression)>,
}

#[derive(Debug)]
pub(crate) struct RewardTree {
    pub(crate) name: Name,
    pub(crate) items: Vec<RewardItem>,
}

#[derive(Debug)]
pub(crate) struct RewardItem {
    /// `None` for a reward on states.
    pub(crate) action: Option<Name>,
    pub(crate) guard: Expression,
    pub(crate) amount: Expression,
}

impl Parser<'_> {
    pub(crate) fn model(mut self) -> Parsed<ModelTree> {
        let (mut tree, mut kind) = (ModelTree::default(), None);
        while !self.is_at_end() {
            if self.definition(&mut tree.definitions)? {
                continue;
            }
            let Token { text, at, .. } = self.peek();
            match text {
                "global" => tree.globals.push(self.skip().declaration()?),
                "module" => tree.modules.push(self.skip().module()?),
                "rewards" => tree.rewards.push(self.skip().rewards(at, tree.rewards.len())?),
                "init" if tree.initial.is_none() => {
                    tree.initial = Some(self.skip().expression()?);
                    self.expect("endinit")?;
                }
                "system" => refuse!(
                    at,
                    "system … endsystem is not read",
                    "leave it out, so that modules synchronise on the actions that they share"
                ),
                _ if OTHER_KINDS.contains(&text) => refuse!(
                    at,
                    "a model of the kind {text} is not read",
                    "give a dtmc, a ctmc or an mdp"
                ),
                _ if kind.is_none() && kind_named(text).is_some() => {
                    kind = kind_named(self.take().text)
                }
                _ => {
                    return Err(
                        self.unexpected("a module, a constant, a formula, a label or some rewards")
                    );
                }
            }
        }
        if tree.modules.is_empty() {
            refuse!(self.peek().at, "the model has no module", "add one");
        }
        Ok(ModelTree { kind: kind.unwrap_or_default(), ..tree })
    }

    /// Takes a constant, a formula or a label, if one comes next.
    pub(super) fn definition(&mut self, definitions: &mut Definitions) -> Parsed<bool> {
        match self.peek().text {
            "const" => definitions.constants.push(self.skip().constant()?),
            "rate" | "prob" if self.ahead(1).kind == Kind::Word => {
                definitions.constants.push(self.constant()?)
            }
            "formula" => definitions.formulas.push((self.skip().name()?, self.after("=")?)),
            "label" => {
                let at = self.skip().peek().at;
                definitions
                    .labels
                    .push((Name { text: self.quoted()?.into(), at }, self.after("=")?));
            }
            _ => return Ok(false),
        }
        self.expect(";").map(|()| true)
    }

    pub(super) fn after(&mut self, sign: &str) -> Parsed<Expression> {
        self.expect(sign)?;
        self.expression()
    }

    fn constant(&mut self) -> Parsed<Constant> {
        let written = (self.ahead(1).kind == Kind::Word).then(|| self.peek().text);
        let of_type = match written {
            Some("double" | "rate" | "prob") => Type::Real,
            Some("bool") => Type::Truth,
            Some("int") | None => Type::Whole,
            Some(_) => return Err(self.unexpected("int, double or bool")),
        };
        self.next += usize::from(written.is_some());
        Ok(Constant {
            name: self.name()?,
            of_type,
            value: self.eat("=").then(|| self.expression()).transpose()?,
        })
    }

    fn declaration(&mut self) -> Parsed<Declaration> {
        let name = self.name()?;
        self.expect(":")?;
        let (of_type, range) = match self.peek().text {
            "bool" | "int" => {
                (if self.take().text == "bool" { Type::Truth } else { Type::Whole }, None)
            }
            "[" => (Type::Whole, Some([self.after("[")?, self.after("..")?])),
            "clock" => refuse!(
                name.at,
                "a clock belongs to a pta, which is not read",
                "give a dtmc, a ctmc or an mdp"
            ),
            _ => return Err(self.unexpected("a range such as [0..9], bool or int")),
        };
        if range.is_some() {
            self.expect("]")?;
        }
        let initial = self.eat("init").then(|| self.expression()).transpose()?;
        self.expect(";").map(|()| Declaration { name, of_type, range, initial })
    }

    fn module(&mut self) -> Parsed<Module> {
        let mut module = Module {
            name: self.name()?,
            copies: None,
            variables: Vec::new(),
            commands: Vec::new(),
        };
        if self.eat("=") {
            let (original, mut names) = (self.name()?, Vec::new());
            self.expect("[")?;
            while names.is_empty() || self.eat(",") {
                let old = self.name()?;
                self.expect("=")?;
                names.push([old, self.name()?]);
            }
            self.expect("]")?;
            module.copies = Some((original, names));
            return self.expect("endmodule").map(|()| module);
        }
        while !self.eat("endmodule") {
            match (self.peek().text, self.ahead(1).text) {
                ("[", _) => module.commands.push(self.command()?),
                (_, ":") => module.variables.push(self.declaration()?),
                _ => {
                    return Err(
                        self.unexpected("a variable, a command that starts with [] or endmodule")
                    );
                }
            }
        }
        Ok(module)
    }

    /// A label in square brackets, which may be empty.
    fn action(&mut self) -> Parsed<Name> {
        let at = self.take().at;
        let name =
            if self.peek().text == "]" { Name { text: "".into(), at } } else { self.name()? };
        self.expect("]").map(|()| name)
    }

    fn command(&mut self) -> Parsed<CommandTree> {
        let (at, action, guard, mut updates) =
            (self.peek().at, self.action()?.text, self.expression()?, Vec::new());
        self.expect("->")?;
        while updates.is_empty() || self.eat("+") {
            updates.push(self.update()?);
        }
        self.expect(";").map(|()| CommandTree { at, action, guard, updates })
    }

    fn update(&mut self) -> Parsed<UpdateTree> {
        let (mut weight, mut assignments) = (Form::Whole(1).at(self.peek().at), Vec::new());
        match [0, 1, 2].map(|skipped| self.ahead(skipped).text) {
            ["(", _, "'"] | ["true", ..] => {}
            ["[", ..] => {
                refuse!(weight.at, "an interval of probabilities is not read", "give one number")
            }
            [_, "'", _] => {
                refuse!(weight.at, "an assignment stands in brackets", "write it like (x'=x+1)")
            }
            _ => {
                weight = self.expression()?;
                self.expect(":")?;
            }
        }
        while assignments.is_empty() && !self.eat("true") || self.eat("&") {
            self.expect("(")?;
            let name = self.name()?;
            self.expect("'")?;
            assignments.push((name, self.after("=")?));
            self.expect(")")?;
        }
        Ok(UpdateTree { weight, assignments })
    }

    /// Rewards without a name are called `reward`, with their number unless they are the first.
    fn rewards(&mut self, at: usize, earlier: usize) -> Parsed<RewardTree> {
        let text = match earlier {
            _ if self.peek().kind == Kind::Quoted => self.quoted()?.into(),
            0 => "reward".into(),
            _ => format!("reward{}", earlier + 1).into(),
        };
        let mut items = Vec::new();
        while !self.eat("endrewards") {
            let action = (self.peek().text == "[").then(|| self.action()).transpose()?;
            items.push(RewardItem { action, guard: self.expression()?, amount: self.after(":")? });
            self.expect(";")?;
        }
        Ok(RewardTree { name: Name { text, at }, items })
    }
}
