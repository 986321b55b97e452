// Wraps a function in a kernel. Each work-item has a record in one buffer: the arguments, the memory that pointer
// arguments point to, and room for the result. Local and private memory is copied from the record and back.
import { alignUp, ceilPowerOf2 } from '@gisel/core/target';

export const CASES = 64;
export const POINTEE_BYTES = 256;

const GLOBAL = 'ptr addrspace(1)';
const [LOCAL, PRIVATE] = [3, 5];
const POINTEE_SPACES = [0, 1, LOCAL, 4, PRIVATE];
const PASSING_ATTRIBUTES = ['inreg', 'signext', 'zeroext', 'byval', 'byref', 'sret', 'align'];
/** A function runs in the floating-point mode that its kernel sets. */
const MODE_ATTRIBUTES = ['denormal-fp-math', 'denormal-fp-math-f32', 'amdgpu-ieee', 'amdgpu-dx10-clamp'];

const COPY = `
define internal void @check.copy(ptr %to, ptr %from) noinline {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %source = getelementptr i32, ptr %from, i32 %i
  %target = getelementptr i32, ptr %to, i32 %i
  %word = load volatile i32, ptr %source
  store volatile i32 %word, ptr %target
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, ${POINTEE_BYTES / 4}
  br i1 %more, label %loop, label %done
done:
  ret void
}
`;

/** Why a function is not compared. */
export class Skip extends Error {}

/** Says where in a record each value lies. A field is a scalar or a vector, with each lane in a power of two of bytes. */
export function layOut(fn, name) {
  if (/^amdgpu_(kernel|cs_chain)/.test(fn.convention)) throw new Skip('it cannot be called');
  if (fn.valueType.variadic) throw new Skip('it is variadic');
  let size = 0;
  const place = (bytes, align) => (size = alignUp(size, align) + bytes) - bytes;
  function fieldsOf(type, path = []) {
    if (type.kind === 'void') return [];
    if (type.isAggregate)
      return Array.from({ length: type.length }, (_, i) => fieldsOf(type.at(i), [...path, i])).flat();
    const { kind, bits, name: scalar } = type.scalar;
    if (kind !== 'integer' && kind !== 'float') throw new Skip(`it takes or returns a value of type ${type.name}`);
    const [lanes, bytes] = [type.count || 1, ceilPowerOf2(Math.ceil(bits / 8))];
    const isFloat = ['half', 'float', 'double'].includes(scalar);
    return [{ type, path, lanes, bits, bytes, isFloat, offset: place(lanes * bytes, 16) }];
  }
  const parameters = fn.valueType.members.map((type, i) => {
    const { attributes } = fn.parameters[i];
    const hasPointee = type.kind === 'pointer' && POINTEE_SPACES.includes(type.addressSpace);
    const pointee = hasPointee ? place(POINTEE_BYTES, POINTEE_BYTES) : undefined;
    return { type, attributes, isUniform: attributes.has('inreg'), pointee, fields: hasPointee ? [] : fieldsOf(type) };
  });
  const results = fieldsOf(fn.valueType.element);
  const pointers = parameters.filter(({ pointee }) => pointee !== undefined);
  if (results.length + pointers.length === 0) throw new Skip('it has no result and no pointer argument');
  // The lanes of a group share their uniform arguments, but never their memory.
  const isShared = ({ isUniform }) => isUniform;
  const groupSize = pointers.some(isShared) ? 1 : parameters.some(isShared) ? 4 : CASES;
  return { fn, name, parameters, pointers, results, groupSize, size: alignUp(size, POINTEE_BYTES) };
}

function spell(attributes) {
  return PASSING_ATTRIBUTES.filter((name) => attributes.has(name))
    .map((name) => {
      if (name === 'align') return `align ${attributes.number(name)} `;
      return /^(by|sret)/.test(name) ? `${name}(${attributes.type.name}) ` : `${name} `;
    })
    .join('');
}

function storedType({ type, bits, bytes }) {
  if (bits === 8 * bytes) return type.name;
  return type.kind === 'vector' ? `<${type.count} x i${8 * bytes}>` : `i${8 * bytes}`;
}

function kernelOf({ fn, name, parameters, pointers, results, groupSize, size }, kernel) {
  const [lines, afterwards] = [[], []];
  const compute = (text) => `%t${lines.push(`%t${lines.length + 1} = ${text}`)}`;
  const record = `[${size} x i8]`;
  const id = compute('call i32 @llvm.amdgcn.workitem.id.x()');
  const start = compute(`mul i32 ${compute('call i32 @llvm.amdgcn.workgroup.id.x()')}, ${groupSize}`);
  const first = compute(`getelementptr ${record}, ${GLOBAL} %records, i32 ${start}`);
  const own = compute(`getelementptr ${record}, ${GLOBAL} ${first}, i32 ${id}`);
  const at = (base, offset) => compute(`getelementptr i8, ${GLOBAL} ${base}, i32 ${offset}`);

  function pointer({ type, isUniform, pointee }, base, slot) {
    const home = at(base, pointee);
    if (type.name === GLOBAL) return home;
    if (![LOCAL, PRIVATE].includes(type.addressSpace))
      return compute(`addrspacecast ${GLOBAL} ${home} to ${type.name}`);
    const bytes = `[${POINTEE_BYTES} x i8]`;
    const copy =
      type.addressSpace === PRIVATE
        ? compute(`alloca ${bytes}, align 128, addrspace(${PRIVATE})`)
        : compute(
            `getelementptr [${pointers.length} x ${bytes}], ${type.name} %local, i32 ${isUniform ? 0 : id}, i32 ${slot}`,
          );
    const [near, far] = [`${type.name} ${copy}`, `${GLOBAL} ${home}`].map((each) =>
      compute(`addrspacecast ${each} to ptr`),
    );
    lines.push(`call void @check.copy(ptr ${near}, ptr ${far})`);
    afterwards.push(`call void @check.copy(ptr ${far}, ptr ${near})`);
    return copy;
  }

  function value({ type, fields }, base) {
    let whole = 'poison';
    for (const field of fields) {
      const stored = storedType(field);
      let part = compute(`load ${stored}, ${GLOBAL} ${at(base, field.offset)}, align 16`);
      if (stored !== field.type.name) part = compute(`trunc ${stored} ${part} to ${field.type.name}`);
      whole = type.isAggregate
        ? compute(`insertvalue ${type.name} ${whole}, ${field.type.name} ${part}, ${field.path}`)
        : part;
    }
    return whole;
  }

  const args = parameters.map((parameter) => {
    const base = parameter.isUniform ? first : own;
    const slot = pointers.indexOf(parameter);
    const argument = slot < 0 ? value(parameter, base) : pointer(parameter, base, slot);
    return `${parameter.type.name} ${spell(parameter.attributes)}${argument}`;
  });
  const returned = fn.valueType.element;
  const call = `call ${fn.convention} ${spell(fn.resultAttributes)}${returned.name} @${name}(${args.join(', ')}) noinline`;
  const result = returned.kind === 'void' ? lines.push(call) : compute(call);
  for (const field of results) {
    const stored = storedType(field);
    let part = returned.isAggregate ? compute(`extractvalue ${returned.name} ${result}, ${field.path}`) : result;
    if (stored !== field.type.name) part = compute(`zext ${field.type.name} ${part} to ${stored}`);
    lines.push(`store ${stored} ${part}, ${GLOBAL} ${at(own, field.offset)}, align 16`);
  }
  const head = `define amdgpu_kernel void @${kernel}(${GLOBAL} %records, ptr addrspace(${LOCAL}) align 128 %local)`;
  const modes = MODE_ATTRIBUTES.filter((key) => fn.attributes.has(key)).map(
    (key) => ` "${key}"="${fn.attributes.all.get(key)}"`,
  );
  return `${head}${modes.join('')} "amdgpu-flat-work-group-size"="1,${CASES}" {\n  ${[...lines, ...afterwards, 'ret void'].join('\n  ')}\n}\n`;
}

const kernelName = (index) => `check.${index}`;

export const kernelsOf = (layouts) => COPY + layouts.map((layout, i) => kernelOf(layout, kernelName(i))).join('');

/** The records as the kernel at `index` leaves them. */
export function launch(codeObject, index, { groupSize, pointers }, records) {
  const buffer = records.slice();
  const args = [{ buffer }, { local: groupSize * pointers.length * POINTEE_BYTES }];
  codeObject.run({
    kernel: kernelName(index),
    groups: [CASES / groupSize],
    groupSize: [groupSize],
    args,
    maxSteps: 4e5,
  });
  return buffer;
}
