import { globSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';

/** A line for each export of `ports/` and `core/` in a checkout: its file, whether it is a value or a type, and its name. */
export function listExports(root: string): string[] {
  const files = globSync('{core,ports}/**/*.ts', { cwd: root }).toSorted();
  const program = ts.createProgram(
    files.map((file) => join(root, file)),
    { module: ts.ModuleKind.Preserve, allowImportingTsExtensions: true, noLib: true, types: [] },
  );
  const checker = program.getTypeChecker();
  return files.flatMap((file) => {
    const module = checker.getSymbolAtLocation(program.getSourceFile(join(root, file)));
    return checker.getExportsOfModule(module).flatMap((symbol) => {
      const { flags } = symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
      const isTypeOnly = symbol.declarations?.some(ts.isTypeOnlyImportOrExportDeclaration);
      const kinds = [flags & ts.SymbolFlags.Value && !isTypeOnly && 'value', flags & ts.SymbolFlags.Type && 'type'];
      return kinds.filter(Boolean).map((kind) => `${file} ${kind} ${symbol.name}`);
    });
  });
}
