//! Derives for the `#[hdl_gen]` blocks of `warpmesh-unit`, whose items the generated code names.

use heck::ToSnakeCase;
use proc_macro::TokenStream;
use quote::{format_ident, quote};
use syn::{Field, ItemStruct, Visibility, parse_macro_input};

/// Implements `control::Wired`, and declares the struct `BLOCKPorts` with the nets of each public field.
#[proc_macro_derive(Wired)]
pub fn wired(input: TokenStream) -> TokenStream {
    let ItemStruct { vis, ident: block, fields, .. } = parse_macro_input!(input);
    let (mut ports, mut parts) = (Vec::new(), Vec::new());
    for Field { vis, ident: field, ty, .. } in fields {
        let (name, ty) = (quote!(#field).to_string(), quote!(#ty).to_string());
        // The outermost type, or that of the elements of an array.
        let kind = ty.split(|it: char| !it.is_alphanumeric()).find(|it| !["", "Vec"].contains(it)).expect("a type");
        match (vis, kind) {
            _ if name == "clk" || name == "rst" => {}
            (Visibility::Public(_), "Signal") => ports.push(quote!(#field)),
            (Visibility::Public(_), "Sink" | "Source") => ports.push(quote!(#field: crate::stream::Stream)),
            (Visibility::Public(_), _) => ports.push(quote!(#field: warpmesh_hdl::Bundle)),
            (_, "DFF" | "Fixed" | "Shape" | "Signal" | "usize") => {}
            _ => parts.push((name, format_ident!("{kind}"))),
        }
    }
    let parts = parts.iter().map(|(name, kind)| quote!((#name, <#kind as documented::Documented>::DOCS)));
    let (name, nets) = (block.to_string().to_snake_case(), format_ident!("{block}Ports"));
    TokenStream::from(quote! {
        warpmesh_hdl::ports! { #vis struct #nets { #(#ports),* } }

        impl crate::control::Wired for #block {
            type Ports = #nets;
            const NAME: &str = #name;
            const PARTS: &[(&str, &str)] = &[#(#parts),*];
        }
    })
}

/// Gives a block `new`, if its `shape` is all that it takes from the configuration.
#[proc_macro_derive(Shaped)]
pub fn shaped(input: TokenStream) -> TokenStream {
    let ItemStruct { ident: block, .. } = parse_macro_input!(input);
    let body = quote!(Self { shape: Shape::new(config), ..Self::default() });
    quote!(impl #block { pub fn new(config: &warpmesh_isa::Config) -> Self { #body } }).into()
}
