// What the fuzzers start from: the project's own test files, cut down to one function, each for the machine that it names.
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { parseIR } from '@gisel/llvm-ir';
import { printMIR } from '@gisel/mir-io';
import { CPU_TRIPLES, once, pipelineFor, targetOf } from './machines.mjs';

const root = join(import.meta.dirname, '..', '..', '..', '..');
const EVERYDAY = readFileSync(join(import.meta.dirname, 'everyday.ll'), 'utf8');

/** Windows has no landing pads. */
const everyday = ({ triple }) =>
  /mingw|windows/.test(triple)
    ? EVERYDAY.replace(/invoke(.*) to label %next.*/, 'call$1, !dbg !9\n  br label %next').replace(
        / personality ptr \S+|^pad:\n.*\n.*\n/gm,
        '',
      )
    : EVERYDAY;

function testFiles(extension) {
  const packages = ['packages', 'examples'].flatMap((top) =>
    readdirSync(join(root, top)).map((name) => join(top, name)),
  );
  return ['', ...packages]
    .map((folder) => join(folder, 'test'))
    .filter((folder) => existsSync(join(root, folder)))
    .flatMap((folder) => readdirSync(join(root, folder), { recursive: true }).map((name) => join(folder, name)))
    .filter((path) => path.endsWith(extension))
    .sort()
    .map((path) => ({ path, text: readFileSync(join(root, path), 'utf8') }));
}

/** Those of its RUN lines or its `target triple`. A file that names none is for the target in its path, or else for any. */
function machinesOf({ path, text }) {
  const stated = Array.from(text.matchAll(/(?:-mtriple=|target triple = ")([\w.-]+).*/g), ([line, triple]) => ({
    triple,
    cpu: /-mcpu=([\w-]+)/.exec(line)?.[1],
  })).filter(({ triple }) => targetOf(triple));
  if (stated.length > 0) return stated;
  if (/amdgpu|amdgcn|vgpr/.test(path + text)) return [{ triple: 'amdgcn-amd-amdhsa', cpu: 'gfx900' }];
  const named = CPU_TRIPLES.filter((triple) => path.includes(triple.slice(0, 3)));
  return (named.length > 0 ? named : CPU_TRIPLES).map((triple) => ({ triple }));
}

/** A list for each target, so that one with few test files is chosen as often as the others. */
function byTarget(files, cut) {
  const lists = new Map();
  for (const file of files) {
    const texts = cut(file.text.replace(/^[ \t]*[;#](?!dbg).*\n/gm, ''));
    for (const machine of texts.length > 0 ? machinesOf(file) : []) {
      const target = targetOf(machine.triple);
      lists.set(target, [...(lists.get(target) ?? []), { machine, texts }]);
    }
  }
  return [...lists.values()];
}

function pickFrom(lists, random) {
  const { machine, texts } = random.pick(random.pick(lists));
  return { machine, text: random.pick(texts) };
}

const DEFINITION = /^define (?:internal |private )?(.*\)).*\{\n[^]*?^\}/gm;

/** In each, all functions but one become declarations. */
const cutIR = (text) =>
  (text.match(DEFINITION) ?? ['']).map((kept) =>
    text.replace(DEFINITION, (all, header) => (all === kept ? all : `declare ${header}`)),
  );

function cutMIR(text) {
  const documents = text.split(/^(?=---)/m);
  const ir = documents.find((document) => document.startsWith('--- |')) ?? '';
  return documents.filter((document) => /^name:/m.test(document)).map((document) => ir + document);
}

export function sampleIR(random) {
  const machine = { triple: random.pick(CPU_TRIPLES) };
  if (random.below(5) === 0) return { machine, text: everyday(machine) };
  return pickFrom(
    once('.ll', () => byTarget(testFiles('.ll'), cutIR)),
    random,
  );
}

const PASSES = ['irtranslator', 'regbankselect', 'instruction-select', 'prologepilog'];

/** Few test files have MIR for the processors, so half of the samples are printed in the middle of a compile. */
export function sampleMIR(random) {
  if (random.below(2) === 0) {
    return pickFrom(
      once('.mir', () => byTarget(testFiles('.mir'), cutMIR)),
      random,
    );
  }
  const [machine, stopAfter] = [{ triple: random.pick(CPU_TRIPLES) }, random.pick(PASSES)];
  const print = () => cutMIR(printMIR(pipelineFor(machine).runPasses(parseIR(everyday(machine)), { stopAfter })));
  return { machine, text: random.pick(once(`${machine.triple} ${stopAfter}`, print)) };
}

export const CHECKS = String.raw`CHECK-LABEL: f:
CHECK-NEXT: add [[R:\$[0-9]+]], [[R]], {{[[:digit:]]{1,3}|(a|b+)*c?}}
CHECK-SAME: [[#%.4X,N:]]
CHECK-SAME: [[#%d,min(N,3)+1]]
CHECK-NOT: {{^ *trap$}}
CHECK-DAG: y [[#M:]]
CHECK-DAG: x [[#%#x,mul(sub(M,2),0x10)]]
CHECK-COUNT-2: nop{{.*}}
CHECK-EMPTY:
COM: CHECK: never
CHECK{LITERAL}: [[a]] {{b}}
CHECK: line [[@LINE-1]] [[#@LINE]] [[R]]
`;

export const CHECKED = 'f:\n add $4, $4, abbac 00FF 4\n x 0x50\n y 7\nnop\nnop\n\n[[a]] {{b}}\nline 11 12 $4\n';

export const RUN_LINES = String.raw`; REQUIRES: gisel && !(other || {{win.*}}), true
; UNSUPPORTED: system-{{a|b}}
; XFAIL: !gisel
; RUN: echo 'a b' "c \" d" e\ f %s %S %% | count 1 && \
; RUN:   not count 3 < %s || echo no; not --crash not echo %t
; END.
`;

export const REDIRECTS = '; RUN: echo a > %t 2>&1 | echo b >> %t &> %t\n';
