//! Turns bindgen's Rust into an [`Api`].

use anyhow::{Context, Result, bail};
use syn::{Expr, FnArg, GenericArgument, ImplItem, Lit, Pat, PathArguments, ReturnType, Stmt};

use crate::api::{Api, Item, Member, Signature, Type};

pub fn file(file: &syn::File) -> Result<Api> {
    let mut api = Api::default();
    for item in &file.items {
        declare(&mut api, item)?;
    }
    // bindgen may put an `impl` before its type.
    for item in &file.items {
        if let syn::Item::Impl(block) = item {
            complete(&mut api, block)?;
        }
    }
    Ok(api)
}

fn declare(api: &mut Api, item: &syn::Item) -> Result<()> {
    let (name, item) = match item {
        syn::Item::Const(checks) if checks.ident == "_" => return layout(api, &checks.expr),
        syn::Item::Const(constant) => {
            let Ok(value) = integer(&constant.expr) else { return Ok(()) };
            let ty = type_name(&constant.ty)?;
            (&constant.ident, Item::Constant { ty, value: value.to_string() })
        }
        syn::Item::Type(alias) => (&alias.ident, Item::Alias(lower(&alias.ty)?)),
        syn::Item::Use(import) => {
            let syn::UseTree::Path(path) = &import.tree else { bail!("unexpected import") };
            let syn::UseTree::Rename(names) = &*path.tree else { bail!("unexpected import") };
            (&names.rename, Item::Rename(names.ident.to_string()))
        }
        syn::Item::Struct(record) if record.generics.params.is_empty() => {
            (&record.ident, structure(&record.fields)?)
        }
        syn::Item::Union(record) => {
            (&record.ident, Item::Record { union: true, fields: fields(&record.fields.named)? })
        }
        syn::Item::ForeignMod(block) => match &block.items[..] {
            // Rust cannot forward variadic arguments. rocBLAS has two such functions, both internal.
            [syn::ForeignItem::Fn(function)] if function.sig.variadic.is_some() => return Ok(()),
            [syn::ForeignItem::Fn(function)] => {
                let params = function.sig.inputs.iter().map(parameter).collect::<Result<_>>()?;
                let returns = returned(&function.sig.output)?;
                (&function.sig.ident, Item::Function(Signature { params, returns }))
            }
            _ => return Ok(()),
        },
        _ => return Ok(()),
    };
    api.items.insert(name.to_string(), item);
    Ok(())
}

fn structure(all: &syn::Fields) -> Result<Item> {
    if let syn::Fields::Unnamed(newtype) = all {
        return Ok(Item::Enum { repr: type_name(&newtype.unnamed[0].ty)?, variants: Vec::new() });
    }
    let fields = fields(all)?;
    Ok(match fields.first() {
        Some(first) if first.name == "_unused" => Item::Opaque,
        _ => Item::Record { union: false, fields },
    })
}

/// Adds what bindgen puts in `impl` blocks: an enum's variants, and the names of bit fields.
fn complete(api: &mut Api, block: &syn::ItemImpl) -> Result<()> {
    let Some(owner) = api.items.get_mut(&type_name(&block.self_ty)?) else { return Ok(()) };
    for item in &block.items {
        match (item, &mut *owner) {
            (ImplItem::Const(variant), Item::Enum { variants, .. }) => {
                let Expr::Call(call) = &variant.expr else { bail!("unexpected variant") };
                variants.push((variant.ident.to_string(), integer(&call.args[0])?));
            }
            (ImplItem::Fn(function), _) if function.sig.ident == "new_bitfield_1" => {
                let names = function.sig.inputs.iter().map(|arg| Ok(parameter(arg)?.name));
                *owner = Item::Flags(names.collect::<Result<_>>()?);
            }
            _ => {}
        }
    }
    Ok(())
}

/// Reads bindgen's checks, which have the form `["Size of T"][size_of::<T>() - 8];`.
fn layout(api: &mut Api, checks: &Expr) -> Result<()> {
    let Expr::Block(checks) = checks else { bail!("unexpected layout check") };
    for check in &checks.block.stmts {
        let Stmt::Expr(Expr::Index(check), _) = check else { bail!("unexpected layout check") };
        let (Expr::Array(label), Expr::Binary(difference)) = (&*check.expr, &*check.index) else {
            bail!("unexpected layout check")
        };
        let Expr::Lit(syn::ExprLit { lit: Lit::Str(label), .. }) = &label.elems[0] else {
            bail!("unexpected layout check")
        };
        let (label, value) = (label.value(), usize::try_from(integer(&difference.right)?)?);
        let (what, subject) = label.rsplit_once(' ').context("unexpected layout label")?;
        let record = subject.split_once("::").map_or(subject, |(record, _)| record);
        let layout = api.layouts.entry(record.to_owned()).or_default();
        match what {
            "Size of" => layout.size = value,
            "Alignment of" => layout.align = value,
            _ => layout.offsets.push(value),
        }
    }
    Ok(())
}

fn fields<'a>(fields: impl IntoIterator<Item = &'a syn::Field>) -> Result<Vec<Member>> {
    let member = |field: &syn::Field| {
        let name = field.ident.as_ref().context("a field has no name")?.to_string();
        Ok(Member { name, ty: lower(&field.ty)? })
    };
    fields.into_iter().map(member).collect()
}

fn parameter(arg: &FnArg) -> Result<Member> {
    let FnArg::Typed(arg) = arg else { bail!("unexpected receiver") };
    let Pat::Ident(pattern) = &*arg.pat else { bail!("unexpected pattern") };
    Ok(Member { name: pattern.ident.to_string(), ty: lower(&arg.ty)? })
}

fn returned(output: &ReturnType) -> Result<Type> {
    match output {
        ReturnType::Default => Ok(Type::Unit),
        ReturnType::Type(_, ty) => lower(ty),
    }
}

fn lower(ty: &syn::Type) -> Result<Type> {
    Ok(match ty {
        syn::Type::Never(_) => Type::Unit,
        syn::Type::Ptr(pointer) => Type::Pointer {
            mutable: matches!(pointer.mutability, syn::PointerMutability::Mut(_)),
            to: Box::new(lower(&pointer.elem)?),
        },
        syn::Type::Array(array) => {
            Type::Array(Box::new(lower(&array.elem)?), integer(&array.len)?.try_into()?)
        }
        syn::Type::FnPtr(function) => {
            let params = function.inputs.iter().map(|arg| {
                let name = arg.name.as_ref().map_or("_".into(), |(name, _)| name.to_string());
                Ok(Member { name, ty: lower(&arg.ty)? })
            });
            let params = params.collect::<Result<_>>()?;
            Type::Callback(Box::new(Signature { params, returns: returned(&function.output)? }))
        }
        syn::Type::Path(path) => {
            let last = path.path.segments.last().context("an empty path")?;
            match &last.arguments {
                PathArguments::AngleBracketed(generic) if last.ident == "Option" => {
                    let GenericArgument::Type(inner) = &generic.args[0] else {
                        bail!("unexpected Option")
                    };
                    lower(inner)?
                }
                _ => Type::Named(last.ident.to_string()),
            }
        }
        _ => bail!("a kind of type that no header used before"),
    })
}

fn type_name(ty: &syn::Type) -> Result<String> {
    match lower(ty)? {
        Type::Named(name) => Ok(name),
        other => bail!("expected a name, found {other:?}"),
    }
}

fn integer(expr: &Expr) -> Result<i64> {
    match expr {
        Expr::Lit(syn::ExprLit { lit: Lit::Int(value), .. }) => Ok(value.base10_parse()?),
        Expr::Unary(negated) => Ok(-integer(&negated.expr)?),
        _ => bail!("not an integer"),
    }
}
