/** A comment, a named scope, or any other string. */
const SCOPE = /;[^\n]*|\bsyncscope\s*\(\s*"([^"]*)"|"[^"]*"/g;

/** The synchronization scopes of a module by the numbers that G_FENCE gives them: LLVM's, in order of appearance. */
export function syncScopesIn(ir: string): string[] {
  const names = new Set(['singlethread', '']);
  if (!ir.includes('syncscope')) return [...names];
  for (const match of ir.matchAll(SCOPE)) names.add(match.at(1) ?? '');
  return [...names];
}
