// ESLint rules for the imports between the files of src/. Imports of types count too, and so does require().
const { existsSync, readFileSync, statSync } = require('node:fs');
const { dirname, join, relative, resolve, sep } = require('node:path');
const { preProcessFile } = require('typescript');

/** The TypeScript files that a file imports by a relative path, each with the place of its import. */
function importsIn(file, text) {
  return preProcessFile(text, true, true).importedFiles.flatMap(({ fileName, pos }) => {
    const base = resolve(dirname(file), fileName);
    const target = fileName.startsWith('.') && [`${base}.ts`, join(base, 'index.ts')].find((each) => existsSync(each));
    return target ? [{ target, pos }] : [];
  });
}

const parsed = new Map();

function importsOnDisk(file) {
  const { mtimeMs } = statSync(file);
  if (parsed.get(file)?.mtimeMs !== mtimeMs) {
    parsed.set(file, { mtimeMs, imports: importsIn(file, readFileSync(file, 'utf8')) });
  }
  return parsed.get(file).imports;
}

/** A chain of imports from one file to another, if there is one. Files in `seen` are not searched again. */
function chain(from, to, seen) {
  if (from === to) return [to];
  if (seen.has(from) || !existsSync(from)) return undefined;
  seen.add(from);
  for (const { target } of importsOnDisk(from)) {
    const rest = chain(target, to, seen);
    if (rest) return [from, ...rest];
  }
  return undefined;
}

/** Reads lines such as `a, b → c → d`, and gives for each folder all that its arrows lead to. */
function readPicture(picture) {
  const reach = new Map();
  for (const line of picture.trim().split(/\r?\n/)) {
    const steps = line.split('→').map((step) => step.split(',').map((name) => name.trim()));
    steps.forEach((names, index) => {
      for (const name of names) reach.set(name, new Set([...(reach.get(name) ?? []), ...(steps[index + 1] ?? [])]));
    });
  }
  // A set's iterator also visits what is added on the way.
  for (const below of reach.values()) for (const name of below) reach.get(name).forEach((next) => below.add(next));
  return reach;
}

/** A rule that reports each import for which `problemWith(context)` gives a message. */
function importRule(schema, problemWith) {
  return {
    meta: { type: 'problem', schema },
    create: (context) => ({
      Program() {
        const { filename, sourceCode } = context;
        const problemOf = problemWith(context);
        for (const { target, pos } of importsIn(filename, sourceCode.text)) {
          const message = problemOf(target);
          if (message) context.report({ loc: sourceCode.getLocFromIndex(pos), message });
        }
      },
    }),
  };
}

const noCircle = importRule([], ({ filename, cwd }) => {
  const seen = new Set();
  return (target) => {
    const names = chain(target, filename, seen)?.map((file) => relative(cwd, file));
    return names && `This import closes a circle: ${names.join(' → ')}. Move what they share to a file of its own.`;
  };
});

const direction = importRule([{ type: 'string' }], ({ filename, cwd, options: [picture] }) => {
  const reach = readPicture(picture);
  const folderOf = (file) => {
    const steps = relative(join(cwd, 'src'), file).split(sep);
    return [steps.slice(0, 2).join('/')].find((inner) => reach.has(inner)) ?? steps[0];
  };
  const own = folderOf(filename);
  return (target) => {
    const other = folderOf(target);
    if (other === own || other === '..' || reach.get(own)?.has(other)) return undefined;
    return `src/${own} may not import from src/${other}; see the picture in docs/architecture.md.`;
  };
});

module.exports = { rules: { direction, 'no-circle': noCircle } };
