export default { name: 'idle' };
