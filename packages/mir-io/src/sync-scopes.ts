// A fence gives its scope as a number, which only the embedded IR explains.
import type { Module } from '@gisel/core';
import { syncScopesIn } from '@gisel/llvm-ir';

const BUILT_IN = 2;

/** How gisel's first release began the IR. LLVM begins with a comment, and so do we wherever it matters. */
const FIRST_RELEASE = /^source_filename = .*\ntarget datalayout = .*\ntarget triple = /;

/**
 * The first release counted only the scopes of fences, in an order that it did not record. Where that leaves a doubt,
 * a fence is for the whole system, which is never too weak.
 */
export function readSyncScopes(ir: string): string[] {
  const names = syncScopesIn(ir);
  return names.length > BUILT_IN + 1 && FIRST_RELEASE.test(ir) ? names.fill('', BUILT_IN) : names;
}

/** What must begin the IR for `readSyncScopes` to give the module's scopes back. */
export function syncScopesHeading({ syncScopes }: Module): string {
  return syncScopes.slice(BUILT_IN).some(Boolean) ? '; Fences number their scopes in order of appearance.\n' : '';
}
