// Damaged messages to the server and to Bazel's worker, over streams in memory. Their command lines are parsed and run,
// but no file is touched and nothing is compiled.
import { Duplex } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { answerRequests, serveClient } from '../../dist/protocols.js';
import { mutateText } from './mutate.mjs';

const COMMANDS = [
  ['llc', '-O2', '-mtriple=x86_64-linux-gnu', '-filetype', 'obj', '--mattr=+avx', 'a.ll', '-o', 'a.o'],
  ['llc', '-j2', '-run-pass=legalizer,regbankselect', '-x', 'mir', '-verify-machineinstrs', 'a.mir'],
  ['build', 'a.ll', '-lm', '-L', 'lib', '-O0', '-o', 'program'],
];

/** Stands for the threads, and checks what they would be given. */
const pool = {
  size: 1,
  async perform(job) {
    for (const { bytes } of job.files ?? [job])
      if (!(bytes instanceof Uint8Array)) throw new Error('a job has no bytes');
    return { status: 0, output: Uint8Array.of(0) };
  },
};

const files = { checkOutputs() {}, checkPage() {}, read: () => Uint8Array.of(0), write() {} };

/** Mostly the text is damaged. Sometimes it stays JSON, and a value gets another type. */
function mutateJson(text, random) {
  if (random.below(3) > 0) return mutateText(text, random);
  const { index, 0: value } = random.pick([...text.matchAll(/"[^"]*"(?![:\w])|\d+|\[[^[\]]*\]|\{[^{}]*\}/g)]);
  const other = random.pick(['null', '-1', '1.5', '1e99', 'true', '""', '[]', '[[1]]', '{}', '{"bytes":0}']);
  return text.slice(0, index) + other + text.slice(index + value.length);
}

function chunksOf(text, cut) {
  return [text.slice(0, cut % (text.length + 1)), text.slice(cut % (text.length + 1))];
}

function outcomeOf(printed, success) {
  if (printed.includes('internal error')) throw new Error(printed);
  return success.test(printed) ? 'accepted' : 'refused';
}

async function serve({ data, cut }) {
  let printed = '';
  const write = (chunk, _, done) => done(void (printed += chunk));
  const stream = new Duplex({ read() {}, write, allowHalfOpen: false });
  const served = serveClient(stream, { pool, refusalOf: () => undefined });
  // The server has asked its next question by the time that each answer comes.
  for (const line of data.split(/(?=\["(?:done|failed))/).slice(0, 8)) {
    for (const chunk of chunksOf(line, cut)) stream.push(Buffer.from(chunk));
    await setImmediate();
  }
  stream.destroy();
  await served;
  return outcomeOf(printed, /\["exit",0\]/);
}

async function work({ data, cut }) {
  let printed = '';
  const print = (text) => void (printed += text);
  const io = { cwd: 'nowhere', env: {}, stdout: print, stderr: print };
  await answerRequests(chunksOf(data, cut), [], () => ({ files, pool }), io);
  return outcomeOf(printed, /^(\{"(exitCode":0|wasCancelled).*\n)+$/);
}

export const REQUEST_KINDS = {
  server: {
    make(random) {
      const request = {
        version: '1',
        root: '/gisel',
        args: random.pick(COMMANDS),
        cwd: 'nowhere',
        env: { TMPDIR: 't' },
      };
      const last = random.pick([['done'], ['failed', 'the disk is full', 1]]);
      const lines = [['run', request], ['done'], ['done', { bytes: 3 }], last].map((each) => JSON.stringify(each));
      return { data: mutateJson(`${lines.slice(0, 3).join('\n')}\nabc${lines[3]}\n`, random), cut: random.below(500) };
    },
    run: serve,
  },
  bazel: {
    make(random) {
      const requests = [
        {
          requestId: 1,
          arguments: random.pick(COMMANDS),
          sandboxDir: 'a"}',
          inputs: [{ path: 'a.ll', digest: 'AA==' }],
        },
        random.pick([{ requestId: 1, cancel: true }, { arguments: random.pick(COMMANDS) }]),
      ];
      const text = requests.map((request) => JSON.stringify(request)).join(random.pick(['', '\n']));
      return { data: mutateJson(text, random), cut: random.below(500) };
    },
    run: work,
  },
};
