// What the fuzzers start from: the project's own test files, cut down to one function.
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

const packages = join(import.meta.dirname, '..', '..', '..');

let files;

function filesEnding(extension) {
  files ??= readdirSync(packages)
    .map((name) => join(packages, name, 'test'))
    .filter(existsSync)
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name)))
    .filter((path) => /\.(?:ll|mir)$/.test(path))
    .sort()
    .map((path) => ({ path, text: readFileSync(path, 'utf8') }));
  return files.filter(({ path }) => path.endsWith(extension));
}

function sample(extension, random) {
  const { path, text } = random.pick(filesEnding(extension));
  const isGpu = /amdgpu|amdgcn/.test(path.slice(packages.length) + text);
  const machine = isGpu
    ? { triple: /amdgcn-[\w-]+/.exec(text)?.[0] ?? 'amdgcn-amd-amdhsa', cpu: /-mcpu=(\w+)/.exec(text)?.[1] ?? 'gfx900' }
    : { triple: 'mipsel-linux-gnu', cpu: '' };
  return { machine, text: text.replace(/^[ \t]*[;#].*\n/gm, '') };
}

/** All functions but one become declarations. */
export function sampleIR(random) {
  const { machine, text } = sample('.ll', random);
  const definition = /^define (?:internal |private )?(.*\)).*\{\n[^]*?^\}/gm;
  const kept = random.pick(text.match(definition) ?? ['']);
  return { machine, text: text.replace(definition, (all, header) => (all === kept ? all : `declare ${header}`)) };
}

export function sampleMIR(random) {
  const { machine, text } = sample('.mir', random);
  const documents = text.split(/^(?=---)/m);
  const ir = documents.find((document) => document.startsWith('--- |')) ?? '';
  return { machine, text: ir + random.pick(documents.filter((document) => /^name:/m.test(document))) };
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
