import { MachineFunction, type Module, type Pipeline, type SourceFile } from '@gisel/core';
import { hasMethod, wrongArgument } from '@gisel/core/target';
import { ByteSource, WIDE_BLANK, readSource } from '@gisel/llvm-ir';
import { readNameField } from '../names.js';
import { FUNCTION } from '../schema.js';
import { readDocuments } from '../yaml/documents.js';
import { readFunction } from './function.js';
import { ModuleScope } from './module-scope.js';
import { FieldRecord } from './record.js';
import { UnknownToTarget } from './scope.js';

export interface ParseOptions {
  /** The name that diagnostics give the text. */
  readonly file?: string;
}

/**
 * Reads a .mir file, as text or bytes, for the pipeline's target. The pipeline verifies the functions when it takes them in.
 * If the pipeline keeps going, a function that names what the target lacks is reported and marked `failedISel`.
 */
export function parseMIR(text: string | Uint8Array, pipeline: Pipeline, options: ParseOptions = {}): Module {
  if (!hasMethod(pipeline, 'machineFor')) throw wrongArgument('the pipeline', 'what createPipeline gives', pipeline);
  return readSource('MIR', text, options, (source) =>
    readModule(new ByteSource(source.name, tidy(source.text)), pipeline),
  );
}

function readModule(source: SourceFile, pipeline: Pipeline): Module {
  const documents = readDocuments(source);
  const first = documents.at(0);
  const irText = first?.kind === 'literal' ? first : undefined;
  const scope = new ModuleScope(source, pipeline, irText);
  const { module } = scope;

  const records = documents.slice(irText ? 1 : 0).map((node) => {
    if (node.kind === 'mapping') return new FieldRecord(source, node, FUNCTION).require('name');
    const notes = ["LLVM IR goes in the first document, indented, after a line '--- |'"];
    throw source.error(node.start, "expected a machine function, starting with 'name:'", notes);
  });
  const symbols = records.map((record) =>
    scope.claimFunction(readNameField(record.string('name')), record.position('name')),
  );
  symbols.forEach((symbol, i) => {
    let fn = new MachineFunction(module, symbol);
    try {
      readFunction(scope, fn, records[i]);
    } catch (error) {
      if (!(error instanceof UnknownToTarget && pipeline.keepGoing)) throw error;
      for (const diagnostic of error.diagnostics) module.machine.diagnostics.report(diagnostic);
      fn = new MachineFunction(module, symbol);
      fn.properties.failedISel = true;
    }
    module.functions.push(fn);
  });
  // As in llc, functions come in the order of the IR.
  const places = new Map(Array.from(module.globals.values(), (symbol, place) => [symbol, place]));
  module.functions.sort((a, b) => (places.get(a.symbol) ?? 0) - (places.get(b.symbol) ?? 0));
  return module;
}

const STRING_OR_BLANK = new RegExp(`"[^"\\n]*"|'(?<=^name:\\s*').*'|${WIDE_BLANK.source}`, 'gm');

/** Drops a byte-order mark, and makes plain the no-break spaces outside strings and line ends that are a CR alone. */
function tidy(text: string): string {
  const unmarked = text.startsWith('\xef\xbb\xbf') ? text.slice(3) : text;
  const lines = unmarked.includes('\n') ? unmarked : unmarked.replaceAll('\r', '\n');
  return WIDE_BLANK.test(lines)
    ? lines.replace(STRING_OR_BLANK, (found) => (/^["']/.test(found) ? found : ' '))
    : lines;
}
