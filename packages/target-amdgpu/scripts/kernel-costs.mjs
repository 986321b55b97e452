// Estimates what each kernel of an assembly file costs. Nothing is run: every instruction counts once, in text order.
import { runTool } from './functions/reference.mjs';

const VECTOR_LOAD = /^(?:(?:global|flat|scratch|t?buffer)_load|image_(?:load|sample|gather))/;
const LOAD_WAIT = /^s_waitcnt .*vmcnt\((?<left>\d+)\)|^s_wait_(?:load|sample)cnt (?<left12>\w+)/;
const NO_WORK = /^s_(?:delay_alu|clause|nop|wait|code_end)/;
/** llvm-mca takes straight-line code, and no relocations. */
const UNTIMED = /^s_(?:c?branch|s(?:wap|et)pc|endpgm|clause|delay_alu|sendmsg)|@/;

/** The waits for a vector load that was issued after the previous such wait. */
export function countRoundTrips(code) {
  let trips = 0;
  let [issued, arrived, issuedBeforeTrip] = [0, 0, 0];
  for (const line of code) {
    if (VECTOR_LOAD.test(line)) issued++;
    const { left, left12 } = LOAD_WAIT.exec(line)?.groups ?? {};
    arrived = Math.max(arrived, issued - Number(left ?? left12 ?? issued));
    if (arrived <= issuedBeforeTrip) continue;
    trips++;
    issuedBeforeTrip = issued;
  }
  return trips;
}

function estimateCycles(bodies, cpu) {
  const region = (code) => [
    '; LLVM-MCA-BEGIN',
    ...code.filter((line) => !UNTIMED.test(line)),
    's_endpgm\n',
    '; LLVM-MCA-END\n',
  ];
  const flags = `-mtriple=amdgcn -mcpu=${cpu} -iterations=1 -all-views=0 -summary-view -skip-unsupported-instructions=any`;
  const report = runTool('llvm-mca-22', flags.split(' '), bodies.flatMap(region).join('\n') + '\n').toString();
  return Array.from(report.matchAll(/^Total Cycles: +(\d+)/gm), ([, cycles]) => Number(cycles));
}

/** The instructions of a function, without comments. */
export function codeOf(assembly, name) {
  const [body] = assembly.slice(assembly.indexOf(`\n${name}:`)).split(/^\s*\.(?:Lfunc_end|section|size)/m, 1);
  return body.match(/(?<=^\s+)[a-z]+_\w+[^;\n]*/gm).map((line) => line.trim());
}

/** By the name of each kernel. */
export function kernelCosts(assembly, cpu) {
  const records = assembly.slice(assembly.indexOf('amdhsa.kernels')).split(/^ {2}- /m);
  const field = (record, key) => new RegExp(`\\.${key}: +['"]?(\\w+)`).exec(record)?.[1];
  const kernels = records.filter((record) => field(record, 'symbol'));
  const bodies = kernels.map((record) => codeOf(assembly, field(record, 'symbol')));
  const cycles = kernels.length > 0 ? estimateCycles(bodies, cpu) : [];
  return new Map(
    kernels.map((record, i) => [
      field(record, 'symbol'),
      {
        instructions: bodies[i].filter((line) => !NO_WORK.test(line)).length,
        'round trips': countRoundTrips(bodies[i]),
        cycles: cycles[i],
        VGPRs: Number(field(record, 'vgpr_count')),
        scratch: Number(field(record, 'private_segment_fixed_size')),
      },
    ]),
  );
}
