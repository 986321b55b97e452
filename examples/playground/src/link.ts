// A job as the fragment of a URL, which browsers send to no server: JSON, deflated, in base64url.
import type { Job } from './job.js';
import { TARGETS } from './targets.js';

export async function encodeJob(job: Job): Promise<string> {
  const packed = new Blob([JSON.stringify(job)]).stream().pipeThrough(new CompressionStream('deflate-raw'));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  return base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

/** None if the fragment is damaged. */
export async function decodeJob(fragment: string): Promise<Job | undefined> {
  try {
    const bytes = Uint8Array.from(atob(fragment.replaceAll('-', '+').replaceAll('_', '/')), (byte) =>
      byte.charCodeAt(0),
    );
    const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate-raw'));
    const { text, triple, cpu, level, startAfter = '' } = (await new Response(unpacked).json()) as Job;
    const job = { text, triple, cpu, level, startAfter };
    const isOffered = TARGETS.some((entry) => entry.triple === triple) && /^[0-3]$/.test(level);
    return isOffered && Object.values(job).every((value) => typeof value === 'string') ? job : undefined;
  } catch {
    return undefined;
  }
}
