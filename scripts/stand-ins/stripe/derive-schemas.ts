import { join } from 'node:path';
import ts from 'typescript';
import { ROOT } from './root.ts';

const { TypeFlags, SymbolFlags } = ts;

const parts = (type) => (type.isIntersection() ? [type, ...type.types] : [type]);
const isAbsent = (type) => type.flags & (TypeFlags.Undefined | TypeFlags.Void);
const isDecimal = (type) => parts(type).some((part) => (part.aliasSymbol ?? part.symbol)?.name.startsWith('Decimal'));
/** `string & {}` is how the SDK leaves an enum open, which lets the compiler accept a stale value. */
const opensEnum = (type) => type.isIntersection() && type.types.some((part) => part.flags & TypeFlags.String);
const isResource = (type) => type.getProperty('id') && type.getProperty('object');

function compile(names: string[]) {
  const rootFile = join(ROOT, 'stripe-roots.mts');
  const aliases = names.map((name, index) => `export type Root${index} = Stripe.${name};`);
  const rootText = ["import Stripe from 'stripe';", ...aliases].join('\n');
  const options = { strict: true, skipLibCheck: true, module: ts.ModuleKind.NodeNext, lib: ['lib.es2022.d.ts'] };
  const files = ts.createCompilerHost(options);
  const host = { ...files, getSourceFile: (file, version) => readSource(file, version) };
  const readSource = (file, version) =>
    file.endsWith('stripe-roots.mts')
      ? ts.createSourceFile(file, rootText, version)
      : files.getSourceFile(file, version);

  const program = ts.createProgram([rootFile], options, host);
  const source = program.getSourceFile(rootFile);
  const [problem] = program.getSemanticDiagnostics(source);
  if (problem) throw new Error(ts.flattenDiagnosticMessageText(problem.messageText, '\n'));
  const checker = program.getTypeChecker();
  const types = source.statements.slice(1).map((alias) => checker.getTypeAtLocation(alias.name));
  return { checker, types };
}

/** A JSON Schema for each of the installed SDK's types that is named, with its enums closed. */
export function deriveSchemas(names: string[]) {
  const { checker, types } = compile(names);

  function unionSchema(type) {
    const members = type.types.filter((member) => !isAbsent(member) && !opensEnum(member));
    const literals = members.filter((member) => member.isStringLiteral()).map((member) => member.value);
    const others = members.filter((member) => !member.isStringLiteral()).map(schemaOf);
    const choices = literals.length > 0 ? [{ enum: literals }, ...others] : others;
    const distinct = [...new Map(choices.map((choice) => [JSON.stringify(choice), choice])).values()];
    return distinct.length > 1 ? { anyOf: distinct } : (distinct[0] ?? { not: {} });
  }

  function objectSchema(type) {
    const properties = checker.getPropertiesOfType(type);
    const indexed = type.getStringIndexType();
    return {
      type: 'object',
      properties: Object.fromEntries(properties.map((each) => [each.name, schemaOf(checker.getTypeOfSymbol(each))])),
      required: properties.filter((each) => !(each.flags & SymbolFlags.Optional)).map((each) => each.name),
      additionalProperties: indexed ? schemaOf(indexed) : false,
    };
  }

  function schemaOf(type) {
    if (type.flags & TypeFlags.Null) return { type: 'null' };
    if (type.flags & TypeFlags.Number) return { type: 'number' };
    if (type.flags & TypeFlags.BooleanLike) return { type: 'boolean' };
    if (type.flags & TypeFlags.String || isDecimal(type)) return { type: 'string' };
    if (type.flags & (TypeFlags.Any | TypeFlags.Unknown)) return {};
    if (type.isStringLiteral()) return { enum: [type.value] };
    if (type.isUnion()) return unionSchema(type);
    if (isAbsent(type)) return { not: {} };
    if (checker.isArrayType(type)) return { type: 'array', items: schemaOf(checker.getTypeArguments(type)[0]) };
    // A resource inside another is checked against its own schema when it is built.
    return isResource(type) ? { type: 'object' } : objectSchema(type);
  }

  return Object.fromEntries(names.map((name, index) => [name, objectSchema(types[index])]));
}
