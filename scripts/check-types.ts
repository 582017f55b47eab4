// Type-checks scripts/ and bench/. Plain tsc would also judge the untyped test helpers that the benchmarks import.
import { dirname, join } from 'node:path';
import ts from 'typescript';

const path = join(__dirname, 'tsconfig.json');
const { config } = ts.readConfigFile(path, ts.sys.readFile);
const { fileNames, options, errors } = ts.parseJsonConfigFileContent(config, ts.sys, dirname(path), undefined, path);
const program = ts.createProgram(fileNames, options);
const problems = [
  ...errors,
  ...fileNames.flatMap((name) => ts.getPreEmitDiagnostics(program, program.getSourceFile(name))),
];

process.stderr.write(ts.formatDiagnostics(problems, ts.createCompilerHost(options)));
process.exitCode = problems.length > 0 ? 1 : 0;
