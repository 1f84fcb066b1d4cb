import { Argument, Command, Option } from 'commander';
import manifest from '../package.json' with { type: 'json' };
import type { Analysis, AnalyzeFlags } from './analyze.js';
import { addDiarizeCommand } from './diarize-command.js';
import { addExperimentCommands } from './experiment-commands.js';
import { collect, count, number } from './flag-values.js';
import type { KbmFlags } from './kbm.js';
import type { ScoreFlags } from './score/score.js';
import type { TrainFlags } from './train.js';

/** The commands and their flags. Each action loads only what it uses. */
export function createProgram(): Command {
  const program = new Command('diarist')
    .description('Who, or what, sounded when in a recording. With no command, it runs the demo.')
    .version(manifest.version)
    .exitOverride();

  addDiarizeCommand(program);

  program
    .command('score')
    .description('score a hypothesis against a reference')
    .option('-r, --reference <paths...>', 'label files or folders')
    .option('-s, --system <paths...>', 'the hypothesis: label files or folders')
    .option('-R, --reference-list <file>', 'a file with a reference path on each line')
    .option('-S, --system-list <file>', 'a file with a hypothesis path on each line')
    .option('-u, --uem <paths...>', 'UEM files or folders with the regions to score')
    .option('-c, --collar <seconds>', 'unscored time on each side of a reference boundary (default: 0)', number)
    .option('-1, --skip-overlap', 'leave out overlapping reference speech')
    .addOption(new Option('--only-overlap', 'score only overlapping reference speech').conflicts('skipOverlap'))
    .option('--convention <name>', 'score as md-eval, dscore, pyannote or spyder does')
    .option('--set <option=value>', 'change one option of the protocol; may be repeated', collect)
    .option(
      '--metrics <list>',
      'of der, jer, purity, coverage, speech, overlap, count, clustering, segment and event; or all',
    )
    .option('--groups <table>', 'split misses and false alarms by a table of label and group, or by "label"')
    .option('--interval', 'give 95 % bootstrap confidence intervals')
    .option('--against <paths...>', "test the difference from another system's output")
    .option('--errors', 'list the error regions, in JSON')
    .addOption(
      new Option('-f, --format <format>', 'the form of the output').choices(['table', 'json', 'csv', 'markdown']),
    )
    .addOption(new Option('--json', 'the same as -f json').implies({ format: 'json' }))
    .action(async (flags: ScoreFlags) => (await import('./score/score.js')).runScore(flags));

  addExperimentCommands(program);

  program
    .command('kbm')
    .description('build one KBM from many recordings, so that their keys compare')
    .argument('<inputs...>', 'audio files or folders')
    .requiredOption('-o, --output <file>', 'where to save it, ending in .kbm')
    .option('-p, --pipeline <name|file>', 'the pipeline that will use it (default: binary-key)')
    .option('--set <a.b=value>', 'change an option or a stage; may be repeated', collect)
    .action(async (inputs: string[], flags: KbmFlags) => (await import('./kbm.js')).runKbm(inputs, flags));

  program
    .command('train')
    .description('train a network; the same command goes on from where a run was stopped')
    .argument('<recipe>', 'a YAML or JSON recipe')
    .option('--set <a.b=value>', 'change a part of the recipe; may be repeated', collect)
    .option('--threads <n>', 'threads to use (default: all cores)', count)
    .action(async (recipe: string, flags: TrainFlags) => (await import('./train.js')).runTrain(recipe, flags));

  program
    .command('mix')
    .description('build the DMix and DMultiMix sets from a data set and clips')
    .argument('<recipe>', 'a YAML or JSON recipe')
    .option('--set <a.b=value>', 'change a part of the recipe; may be repeated', collect)
    .action(async (recipe: string, flags: { set?: string[] }) => (await import('./mix.js')).runMix(recipe, flags));

  program
    .command('analyze')
    .description("run one of the audio diarization paper's analyses")
    .addArgument(new Argument('<analysis>', 'which').choices(['errors', 'sources', 'thresholds', 'repeats']))
    .argument('<sets...>', 'folders of data sets')
    .requiredOption('-p, --pipeline <name|file>', 'a pipeline; may be repeated', collect)
    .option('--set <a.b=value>', 'change an option of every pipeline; may be repeated', collect)
    .option('--threads <n>', 'threads to use (default: all cores)', count)
    .option('--plot <svg>', 'for "thresholds", where to draw the sweep')
    .addOption(new Option('-f, --format <format>', 'the form of the output').choices(['table', 'json', 'markdown']))
    .action(async (analysis: Analysis, sets: string[], flags: AnalyzeFlags) =>
      (await import('./analyze.js')).runAnalyze(analysis, sets, flags),
    );

  program
    .command('stages')
    .description('list the stages, or show the options and slots of one')
    .argument('[name]', 'a stage, or a kind of stage')
    .option('--markdown', 'show them in full, as Markdown')
    .action(async (name: string | undefined, flags: { markdown?: boolean }) =>
      (await import('./stages.js')).runStages(name, flags),
    );

  program
    .command('demo')
    .description('diarize a short conversation, score it, and compare the pipelines on it')
    .option(
      '--copy <dir>',
      'only copy the conversation and its labels into a new folder, as a data set to try things on',
    )
    .action(async (flags: { copy?: string }) => (await import('./demo/demo.js')).runDemo(flags));

  return program;
}
