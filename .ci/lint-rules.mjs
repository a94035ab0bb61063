// The project's own lint rules, loaded by .oxlintrc.json.
import { dirname, join, relative, sep } from 'node:path';

const root = join(import.meta.dirname, '..');
const isFunction = (node) => /^(Arrow)?Function/.test(node?.type);

/** React calls whatever an effect returns. A call that returns nothing today may return a promise in a later browser. */
const effectReturnsOnlyCleanUp = {
  create(context) {
    const isEffect = (node) =>
      node.parent.arguments?.[0] === node &&
      /^use\w*Effect$/.test(node.parent.callee.name ?? node.parent.callee.property?.name);
    const report = (node) =>
      context.report({ node, message: 'An effect may return only a clean-up function, written out.' });
    return {
      CallExpression({ callee, arguments: [effect] }) {
        if (!/^use\w*Effect$/.test(callee.name ?? callee.property?.name)) return;
        if (!isFunction(effect) || effect.async || (effect.expression && !isFunction(effect.body))) report(effect);
      },
      ReturnStatement(node) {
        let owner = node.parent;
        while (!isFunction(owner)) owner = owner.parent;
        if (isEffect(owner) && node.argument && !isFunction(node.argument)) report(node);
      },
    };
  },
};

/** Options map a folder to its subfolders, top first. Each may import only those after it. */
const folderOrder = {
  meta: { schema: false },
  create(context) {
    const [orders] = context.options;
    const nameOf = (path) => relative(root, path).replaceAll(sep, '/');
    const parent = Object.keys(orders).find((folder) => nameOf(context.filename).startsWith(`${folder}/`));
    if (!parent) return {};
    const partOf = (path) =>
      nameOf(path)
        .slice(parent.length + 1)
        .split('/')[0];
    const rankOf = (path) => orders[parent].indexOf(partOf(path));
    function check({ source }) {
      const target = source?.value?.startsWith('.') && join(dirname(context.filename), source.value.split('?')[0]);
      if (!target || !nameOf(target).startsWith(`${parent}/`) || rankOf(target) >= rankOf(context.filename)) return;
      context.report({
        node: source,
        message: `${partOf(context.filename)} may not import ${partOf(target)}, which is above it.`,
      });
    }
    return {
      Program(node) {
        if (rankOf(context.filename) < 0)
          context.report({ node, message: `Give this a place in the order of ${parent}/.` });
      },
      ImportDeclaration: check,
      ImportExpression: check,
      ExportNamedDeclaration: check,
      ExportAllDeclaration: check,
    };
  },
};

export default {
  meta: { name: 'artkiln' },
  rules: { 'effect-returns-only-clean-up': effectReturnsOnlyCleanUp, 'folder-order': folderOrder },
};
