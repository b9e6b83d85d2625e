import { join } from 'node:path';
import ts from 'typescript';
import { ROOT } from './root.ts';
import type { Schema } from './schema.ts';

const { TypeFlags, SymbolFlags } = ts;

const parts = (type: ts.Type) => (type.isIntersection() ? [type, ...type.types] : [type]);
const isAbsent = (type: ts.Type) => type.flags & (TypeFlags.Undefined | TypeFlags.Void);
const isDecimal = (type: ts.Type) =>
  parts(type).some((part) => (part.aliasSymbol ?? part.symbol)?.name.startsWith('Decimal'));
/** `string & {}` is how the SDK leaves an enum open, which lets the compiler accept a stale value. */
const opensEnum = (type: ts.Type) => type.isIntersection() && type.types.some((part) => part.flags & TypeFlags.String);
const isResource = (type: ts.Type) => type.getProperty('id') && type.getProperty('object');

function compile(names: string[]) {
  const rootFile = join(ROOT, 'stripe-roots.mts');
  const aliases = names.map((name, index) => `export type Root${index} = Stripe.${name};`);
  const rootText = ["import Stripe from 'stripe';", ...aliases].join('\n');
  const options = { strict: true, skipLibCheck: true, module: ts.ModuleKind.NodeNext, lib: ['lib.es2022.d.ts'] };
  const files = ts.createCompilerHost(options);
  const getSourceFile: ts.CompilerHost['getSourceFile'] = (file, version) =>
    file.endsWith('stripe-roots.mts')
      ? ts.createSourceFile(file, rootText, version)
      : files.getSourceFile(file, version);

  const program = ts.createProgram([rootFile], options, { ...files, getSourceFile });
  const source = program.getSourceFile(rootFile);
  const [problem] = program.getSemanticDiagnostics(source);
  if (problem) throw new Error(ts.flattenDiagnosticMessageText(problem.messageText, '\n'));
  const checker = program.getTypeChecker();
  const roots = source?.statements.filter(ts.isTypeAliasDeclaration) ?? [];
  return { checker, types: roots.map((alias) => checker.getTypeAtLocation(alias.name)) };
}

/** A JSON Schema for each of the installed SDK's types that is named, with its enums closed. */
export function deriveSchemas(names: string[]): Record<string, Schema> {
  const { checker, types } = compile(names);

  function unionSchema(type: ts.UnionType): Schema {
    const members = type.types.filter((member) => !isAbsent(member) && !opensEnum(member));
    const literals = members.filter((member) => member.isStringLiteral()).map((member) => member.value);
    const others = members.filter((member) => !member.isStringLiteral()).map(schemaOf);
    const choices = literals.length > 0 ? [{ enum: literals }, ...others] : others;
    const distinct = [...new Map(choices.map((choice) => [JSON.stringify(choice), choice])).values()];
    return distinct.length > 1 ? { anyOf: distinct } : (distinct[0] ?? { not: {} });
  }

  function objectSchema(type: ts.Type): Schema {
    const properties = checker.getPropertiesOfType(type);
    const indexed = type.getStringIndexType();
    return {
      type: 'object',
      properties: Object.fromEntries(properties.map((each) => [each.name, schemaOf(checker.getTypeOfSymbol(each))])),
      required: properties.filter((each) => !(each.flags & SymbolFlags.Optional)).map((each) => each.name),
      additionalProperties: indexed ? schemaOf(indexed) : false,
    };
  }

  function schemaOf(type: ts.Type): Schema {
    if (type.flags & TypeFlags.Null) return { type: 'null' };
    if (type.flags & TypeFlags.Number) return { type: 'number' };
    if (type.flags & TypeFlags.BooleanLike) return { type: 'boolean' };
    if (type.flags & TypeFlags.String || isDecimal(type)) return { type: 'string' };
    if (type.flags & (TypeFlags.Any | TypeFlags.Unknown)) return {};
    if (type.isStringLiteral()) return { enum: [type.value] };
    if (type.isUnion()) return unionSchema(type);
    if (isAbsent(type)) return { not: {} };
    const item = checker.isArrayType(type) && type.getNumberIndexType();
    if (item) return { type: 'array', items: schemaOf(item) };
    // A resource inside another is checked against its own schema when it is built.
    return isResource(type) ? { type: 'object' } : objectSchema(type);
  }

  return Object.fromEntries(types.map((type, index) => [String(names[index]), objectSchema(type)]));
}
