// Keeps the form that the person has chosen for a chart.

import { useMemo } from 'preact/hooks';
import type { JsonObject } from '../../../base/json.ts';
import { heading } from '../../../base/text.ts';
import type { PartLink } from '../../../ui/view-props.ts';
import { configInForm } from '../chart-js/form.ts';
import {
  type ChartForm,
  type FormMark,
  isChartJs,
  isStackable,
  KEEPS_FORM,
  type PreparedChart,
  titleOf,
} from '../types.ts';
import { specInForm } from '../vega/form.ts';

const MARK_WORDS: Record<FormMark, string> = {
  bar: 'bars',
  line: 'lines',
  area: 'areas',
  point: 'points',
  arc: 'a pie',
};

interface ChosenForm {
  /** The chart in that form. */
  chart: PreparedChart;
  /** Absent if the chart has only one. */
  form: ChartForm | undefined;
  /** What the model is to hear, unless the form is the given one. */
  told?: string | undefined;
  choose(change: Partial<ChartForm>): void;
}

export function useForm(given: PreparedChart, link: PartLink): ChosenForm {
  const state = link.state<JsonObject>('form', {});
  const chosen: Partial<ChartForm> = state.value;
  const { chart, form, told } = useMemo(() => inChosenForm(given, chosen), [given, chosen]);
  return { chart, form, told, choose: (change) => (state.value = { ...chosen, ...change } as JsonObject) };
}

/** A refresh may bring data that no longer suits a choice. That choice then waits, in case it suits again. */
function inChosenForm(chart: PreparedChart, chosen: Partial<ChartForm>): Omit<ChosenForm, 'choose'> {
  const { spec, forms } = chart;
  if (!spec || !forms) return { chart, form: undefined };
  const { given, marks, canStack } = forms;
  const form = {
    mark: marks.find((mark) => mark === chosen.mark) ?? given.mark,
    isSideways: chosen.isSideways ?? given.isSideways,
    isStacked: (canStack ? chosen.isStacked : undefined) ?? given.isStacked,
  };
  const [before, now] = [given, form].map((each) => formText(each, canStack));
  const told = `The person has changed the ${heading('chart', titleOf(spec))} from ${before} to ${now}. Its figures are the same.`;
  const keepsForm = chosen.isSideways !== undefined;
  const changed = before === now ? spec : isChartJs(spec) ? configInForm(spec, form) : specInForm(spec, forms, form);
  return {
    chart: { ...chart, spec: keepsForm ? { ...changed, [KEEPS_FORM]: true } : changed },
    form,
    ...(before !== now && { told }),
  };
}

/** Such as `stacked bars with the figures along x`. */
function formText({ mark, isSideways, isStacked }: ChartForm, canStack: boolean): string {
  if (mark === 'arc') return MARK_WORDS.arc;
  const stacking = canStack && isStackable(mark) ? (isStacked ? 'stacked ' : 'unstacked ') : '';
  return `${stacking}${MARK_WORDS[mark]} with the figures along ${isSideways ? 'x' : 'y'}`;
}
