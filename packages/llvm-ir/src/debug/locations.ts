/** Reads `DILocation`s, each once. */
import { type DebugLocation, NO_POSITION, type SourceLocation } from '@gisel/core';
import type { IRModule } from '../model/module.js';
import type { Entries } from './entries.js';
import { type Node, nodeOf, numberOf } from './fields.js';

const CALL = /inlinedAt:\s*(!\d+|!DILocation\([^]*\)(?=[^]*\)))/;
const DEEPEST_IN_PLACE = 1000;

export class Locations {
  private readonly byNode = new Map<Node | undefined, SourceLocation | undefined>();
  private readonly byText = new Map<string, SourceLocation | undefined>();

  constructor(
    private readonly ir: IRModule,
    private readonly entries: Entries,
  ) {}

  resolve(location: DebugLocation): SourceLocation | undefined {
    if (!('text' in location)) return location;
    const { byText } = this;
    const { text } = location;
    if (!byText.has(text)) byText.set(text, this.read(text));
    return byText.get(text);
  }

  of(innermost: Node | undefined): SourceLocation | undefined {
    const { byNode } = this;
    const missing = new Set<Node>();
    for (let node = innermost; node && !byNode.has(node); node = nodeOf(node, 'inlinedAt')) {
      if (missing.has(node)) throw this.ir.source.error(node.position, 'this location is inlined at itself');
      missing.add(node);
    }
    for (const node of [...missing].reverse()) {
      const call = byNode.get(nodeOf(node, 'inlinedAt'));
      byNode.set(node, this.at(nodeOf(node, 'scope'), numberOf(node, 'line'), numberOf(node, 'column'), call));
    }
    return byNode.get(innermost);
  }

  at(node: Node | undefined, line: number, column: number, inlinedAt?: SourceLocation): SourceLocation | undefined {
    const [file, scope] = [this.entries.pathOf(node), this.entries.of(node)];
    if (scope?.tag !== 'subprogram' && scope?.tag !== 'lexical_block') return undefined;
    return { file, line: file === '' ? 0 : line, column, scope, inlinedAt };
  }

  /** `!7`, or a `!DILocation(...)` that MIR has in place, perhaps with another as its `inlinedAt`. */
  private read(text: string): SourceLocation | undefined {
    const { metadata } = this.ir;
    if (!text.startsWith('!DILocation')) return this.of(metadata.get(Number(text.slice(1))));
    const [own, call] = [text.replace(CALL, ''), CALL.exec(text)?.[1]];
    const field = (name: string): number => Number(new RegExp(`\\b${name}:\\s*!?(\\d+)`).exec(own)?.[1] ?? 0);
    if (text.split('(').length > DEEPEST_IN_PLACE)
      throw this.ir.source.error(NO_POSITION, 'a location nests too deeply');
    const inlinedAt = call === undefined ? undefined : this.resolve({ text: call });
    return this.at(metadata.get(field('scope')), field('line'), field('column'), inlinedAt);
  }
}
