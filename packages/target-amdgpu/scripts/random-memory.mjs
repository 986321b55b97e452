// Random runs of loads and stores that overlap and neighbour one another, through pointers that may or may not be equal.
// Each lane has its own bytes in each region, so no two lanes race.

const BYTES_PER_LANE = 48;
/** After the lanes' own bytes in global memory: the totals that all of them update. */
const TOTALS = ['add', 'sub', 'and', 'or', 'xor', 'max', 'min', 'umax', 'umin'];
export const areaBytes = (lanes) => lanes * BYTES_PER_LANE + 16 * TOTALS.length;

const TYPES = [
  ...[1, 1, 2, 2, 4, 4, 4, 4, 4, 4, 8].map((bytes) => ({ name: `i${8 * bytes}`, bytes })),
  { name: '<2 x i16>', bytes: 4 },
  { name: '<2 x i32>', bytes: 8 },
  { name: '<3 x i32>', bytes: 12 },
  { name: '<4 x i32>', bytes: 16 },
];

export const sharedVariables = (lanes) =>
  ['left', 'right']
    .map((name) => `@${name} = internal addrspace(3) global [${lanes * BYTES_PER_LANE} x i8] poison, align 16\n`)
    .join('');

const pointerIn = (space) => `ptr addrspace(${space})`;
const WHOLE = `<${BYTES_PER_LANE / 4} x i32>`;

export class RandomMemory {
  /** The kernel has the parameters `%area` and `%again`, which are equal unless `isUnshared`. */
  constructor(body, lanes, isUnshared) {
    Object.assign(this, { body, w: body.w, lanes });
    const { w } = body;
    const own = (space, start) => ({
      space,
      name: w.compute(`getelementptr inbounds [${BYTES_PER_LANE} x i8], ${pointerIn(space)} ${start}, i32 %id`),
    });
    this.temporaries = body.chance(0.6) ? [own(3, '@left'), own(3, '@right')] : [];
    if (body.chance(0.25))
      this.temporaries.push({ space: 5, name: w.compute(`alloca ${WHOLE}, align 16, addrspace(5)`) });
    for (const { space, name } of this.temporaries) {
      const words = Array.from({ length: BYTES_PER_LANE / 4 }, () => `i32 ${body.below(2 ** 31)}`);
      w.add(`store ${WHOLE} <${words.join(', ')}>, ${pointerIn(space)} ${name}, align 16`);
    }
    this.regions = [own(1, '%area'), ...(isUnshared ? [] : [own(1, '%again')]), ...this.temporaries];
  }

  /** The start of a region, mostly the `likely` one, and perhaps in disguise. */
  base(likely) {
    const { body, w } = this;
    const [one, other] = [body.chance(0.7) ? likely : body.pick(this.regions), body.pick(this.regions)];
    const flat = ({ space, name }) => w.compute(`addrspacecast ${pointerIn(space)} ${name} to ptr`);
    const choose = (space, a, b) => ({
      space,
      name: w.compute(`select i1 ${body.condition()}, ${pointerIn(space)} ${a}, ${pointerIn(space)} ${b}`),
    });
    const kind = body.below(6);
    if (kind === 0) return { space: 0, name: flat(one) };
    if (kind === 1)
      return one.space === other.space ? choose(one.space, one.name, other.name) : choose(0, flat(one), flat(other));
    if (kind > 2 || one.space !== 1) return one;
    const bits = w.compute(`or i64 ${w.compute(`ptrtoint ${pointerIn(1)} ${one.name} to i64`)}, 3`);
    return { space: 1, name: w.compute(`inttoptr i64 ${w.compute(`xor i64 ${bits}, 3`)} to ${pointerIn(1)}`) };
  }

  /** A base, and where in the bytes that lie beyond it the next access goes. */
  cursor(likely) {
    const { body, w } = this;
    const { space, name } = this.base(likely);
    if (body.chance(0.7)) return { space, name, size: BYTES_PER_LANE, align: 16, at: 4 * body.below(3) };
    const shift = body.lowBits(body.word(body.family()), 12);
    const shifted = w.compute(`getelementptr inbounds i8, ${pointerIn(space)} ${name}, i32 ${shift}`);
    return { space, name: shifted, size: BYTES_PER_LANE - 12, align: 4, at: 0 };
  }

  /** The operands that name the next bytes of a cursor, or now and then any others. */
  advance(cursor, { bytes }) {
    const { body, w } = this;
    const unit = Math.min(bytes, 4);
    let at = Math.ceil(cursor.at / unit) * unit;
    if (at + bytes > cursor.size || body.chance(0.2)) at = unit * body.below((cursor.size - bytes) / unit + 1);
    cursor.at = at + bytes;
    const align = body.chance(0.5) ? unit : Math.min(cursor.align, at & -at || Infinity);
    const type = pointerIn(cursor.space);
    return `${type} ${w.compute(`getelementptr inbounds i8, ${type} ${cursor.name}, i32 ${at}`)}, align ${align}`;
  }

  /** Returns an i32 that depends on every bit that it has loaded. */
  run() {
    const { body, w } = this;
    const likely = body.pick(this.regions);
    const cursors = Array.from({ length: 2 + body.below(2) }, () => this.cursor(likely));
    let hash = body.word(body.divergent);
    const values = [hash, body.word(body.uniform)];
    for (let streaks = 3 + body.below(4); streaks > 0; streaks--) {
      const cursor = body.pick(cursors);
      const storeShare = body.pick([0, 0, 0.5, 1]);
      const usual = body.pick(TYPES);
      for (let count = 1 + body.below(4); count > 0; count--) {
        const type = body.chance(0.7) ? usual : body.pick(TYPES);
        const place = this.advance(cursor, type);
        const volatile = body.chance(0.03) ? 'volatile ' : '';
        if (body.chance(storeShare))
          w.add(`store ${volatile}${type.name} ${this.spread(body.pick(values), type)}, ${place}`);
        else values.push((hash = this.fold(hash, w.compute(`load ${volatile}${type.name}, ${place}`), type)));
      }
    }
    return hash;
  }

  /** All lanes update a total in one way, so their order does not matter. */
  update() {
    const { body, w } = this;
    const index = body.below(TOTALS.length);
    const type = body.pick([
      { name: 'i32', bytes: 4 },
      { name: 'i64', bytes: 8 },
    ]);
    const offset = this.lanes * BYTES_PER_LANE + 16 * index + 2 * (type.bytes - 4);
    const address = w.compute(`getelementptr inbounds i8, ${pointerIn(1)} %area, i32 ${offset}`);
    const value = this.spread(body.operand(body.family()), type);
    const hint = body.chance(0.8) ? ', !amdgpu.no.remote.memory !{}' : '';
    w.compute(
      `atomicrmw ${TOTALS[index]} ${pointerIn(1)} ${address}, ${type.name} ${value} syncscope("agent") monotonic${hint}`,
    );
  }

  /** Folds in what the host cannot see. */
  foldTemporaries(hash) {
    const type = { name: WHOLE, bytes: BYTES_PER_LANE };
    const load = ({ space, name }) => this.w.compute(`load ${WHOLE}, ${pointerIn(space)} ${name}, align 16`);
    return this.temporaries.reduce((sum, region) => this.fold(sum, load(region), type), hash);
  }

  fold(hash, value, { name, bytes }) {
    const { w } = this;
    const mix = (sum, word) => w.compute(`add i32 ${w.compute(`mul i32 ${sum}, 33`)}, ${word}`);
    if (bytes < 4) return mix(hash, w.compute(`${this.body.pick(['zext', 'sext'])} ${name} ${value} to i32`));
    if (bytes === 4) return mix(hash, w.compute(`bitcast ${name} ${value} to i32`));
    const words = w.compute(`bitcast ${name} ${value} to <${bytes / 4} x i32>`);
    let sum = hash;
    for (let i = 0; i < bytes / 4; i++)
      sum = mix(sum, w.compute(`extractelement <${bytes / 4} x i32> ${words}, i32 ${i}`));
    return sum;
  }

  /** A value of that type whose words all differ. */
  spread(word, { name, bytes }) {
    const { w } = this;
    if (bytes <= 4) return w.compute(`${bytes < 4 ? 'trunc' : 'bitcast'} i32 ${word} to ${name}`);
    const vector = `<${bytes / 4} x i32>`;
    let words = 'poison';
    for (let i = 0; i < bytes / 4; i++)
      words = w.compute(
        `insertelement ${vector} ${words}, i32 ${w.compute(`mul i32 ${word}, ${2 * i + 1}`)}, i32 ${i}`,
      );
    return w.compute(`bitcast ${vector} ${words} to ${name}`);
  }
}
