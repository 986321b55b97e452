// The outside judge of waits and hazards: llc runs its own passes over our finished code, and must change nothing.
import { spawnSync } from 'node:child_process';
import { createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { parseMIR, printMIR } from '@gisel/mir-io';
import { amdgpu } from '@gisel/target-amdgpu';

const JUDGED_PASSES = ['si-insert-waitcnts', 'post-RA-hazard-rec', 'amdgpu-wait-sgpr-hazards'];

/** The MIR that is emitted for a file of IR or MIR. */
export function finishedMir(text, file, options) {
  const pipeline = createPipeline({ target: amdgpu, ...options });
  const source = file.endsWith('.mir') ? parseMIR(text, pipeline, { file }) : parseIR(text, { file });
  return printMIR(pipeline.runPasses(source, {}));
}

/** An instruction's opcode, and for a wait or a no-op its operands: the rest may be spelt in several ways. */
function gist(line) {
  const [, opcode, operands] = /^(?:[^:]*? = )?(?:[a-z][-\w]* )*([A-Z]\w+)(.*)/.exec(line) ?? [];
  return /^S_(WAIT|NOP)/.test(opcode) ? opcode + operands.replace(/undef |renamable /g, '') : opcode;
}

/** The lines of each function's instructions, by its name. */
function bodies(mir) {
  const documents = mir.matchAll(/^name: +(.*)\n[^]*?^body: +\|\n([^]*?)^\.\.\.$/gm);
  const instructions = (body) => body.split('\n').flatMap((line) => (gist(line.trim()) ? line.trim() : []));
  return new Map(Array.from(documents, ([, name, body]) => [name, instructions(body)]));
}

const isPause = (line) => /^S_(WAIT|NOP)/.test(line);
const ALL_FIELDS = 0xffff;
/** S_WAITCNT_DEPCTR waits for the fields that are 0. */
const fieldsOf = (line) => Number(/^S_WAITCNT_DEPCTR (\d+)/.exec(line)?.[1] ?? ALL_FIELDS);
/** Bits 5 and 6 mean nothing. */
const covers = (fields, line) => fieldsOf(line) !== ALL_FIELDS && (fields & ~fieldsOf(line) & ~0x60) === 0;

/**
 * What llc has put in or tightened, each with the lines around it. It waits after each write of a lane mask that was just
 * read, even where that wait is already there, and may move the one before down to it. Such a repeat does not count.
 */
function differences(name, ours, theirs) {
  const found = [];
  let next = 0;
  let movedDown = ALL_FIELDS;
  let [ourPauses, theirPauses] = [[], []];
  const takePauses = () => {
    while (next < ours.length && isPause(ours[next])) ourPauses.push(gist(ours[next++]));
  };
  const add = (i) => {
    found.push({ name, added: theirs[i], before: theirs.slice(Math.max(0, i - 8), i), after: theirs[i + 1] });
  };
  takePauses();
  theirs.forEach((line, i) => {
    if (isPause(line)) return theirPauses.push(i);
    if (gist(line) !== gist(ours[next] ?? '')) return add(i);
    const awaited = ourPauses.length > 0 ? fieldsOf(ourPauses[0]) & movedDown : ALL_FIELDS;
    for (const at of theirPauses) {
      const same = ourPauses.indexOf(gist(theirs[at]));
      if (same >= 0) ourPauses.splice(same, 1);
      else if (!covers(awaited, theirs[at])) add(at);
    }
    const earlier = theirPauses.some((at) => fieldsOf(theirs[at]) !== ALL_FIELDS) ? ALL_FIELDS : movedDown;
    movedDown = ourPauses.reduce((fields, pause) => fields & fieldsOf(pause), earlier);
    [ourPauses, theirPauses] = [[], []];
    next++;
    takePauses();
  });
  theirPauses.filter((at) => !ourPauses.includes(gist(theirs[at]))).forEach(add);
  return found;
}

/** It reserves some registers that we allocate, so none may be renamable. From gfx90a on its wave sync names a pair. */
function forLlc(mir, cpu) {
  const plain = mir.replaceAll('renamable ', '');
  return /^gfx9(0a|[45])/.test(cpu) ? plain.replace(/(DS_GWS_\w+) .*?\$vgpr0/g, '$1 undef $vgpr0_vgpr1') : plain;
}

export function judge(mir, { cpu, features = '' }) {
  // Above -O0 it would also release VGPRs before the end of a kernel, which is no wait.
  const flags = [
    '-x=mir',
    '-O0',
    ...(mir.includes('target triple') ? [] : ['-mtriple=amdgcn-amd-amdhsa']),
    `-mcpu=${cpu}`,
    `-mattr=${features}`,
    `-run-pass=${JUDGED_PASSES}`,
    '-o',
    '-',
  ];
  const { status, stdout, stderr, error } = spawnSync('llc-22', flags, {
    input: forLlc(mir, cpu),

    encoding: 'utf8',
    maxBuffer: 2 ** 29,
  });
  if (error?.code === 'ENOENT') throw new Error('cannot start llc-22: on Debian, run scripts/install-tools');
  if (status !== 0) {
    // Its verifier prints the whole function first.
    const cause = stderr.slice(Math.max(0, stderr.indexOf('*** Bad machine code')));
    throw new Error(`llc-22 refuses the MIR: ${error ?? cause.split('\n').slice(0, 5).join('\n')}`);
  }
  const theirs = bodies(stdout);
  return [...bodies(mir)].flatMap(([name, ours]) => {
    if (!theirs.has(name)) throw new Error(`llc-22 has lost the function ${name}`);
    return differences(name, ours, theirs.get(name));
  });
}

export const describeAddition = ({ name, added, before, after = '' }) =>
  [`in ${name}:`, ...before.map((line) => `    ${line}`), `  + ${added}`, `    ${after}`].join('\n');

/** Machine code that lacks only waits and no-ops, with ours. */
export function withWaits(mir, options) {
  const pipeline = createPipeline({ target: amdgpu, ...options });
  return printMIR(pipeline.runPasses(parseMIR(mir, pipeline), JUDGED_PASSES));
}
