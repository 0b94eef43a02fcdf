"""The way of one line. A stage that needs the model awaits a job, and many lines share each batch."""

from ssp_jax.inference.tasks import gather
from ssp_jax.results import Translation
from ssp_jax.translation.clauses import complete_drafts
from ssp_jax.translation.context import Ensemble
from ssp_jax.translation.matching import find_terms
from ssp_jax.translation.memory.stage import translate_with_memory
from ssp_jax.translation.messages import is_icu_message, translate_message
from ssp_jax.translation.protecting import protect
from ssp_jax.translation.reporting import report
from ssp_jax.translation.request import Request
from ssp_jax.translation.restoring import restore_outputs
from ssp_jax.translation.segments import split
from ssp_jax.translation.strategies.table import strategy_for


async def translate_line(request: Request, models: Ensemble) -> Translation:
    if request.memories:
        return await translate_with_memory(request, models, translate_line)
    if is_icu_message(request):
        return await translate_message(request, models, translate_line)
    context = models.context(request.options, request.seeds)
    strategy = strategy_for(context)

    line = protect(request, context)
    line = find_terms(line, request, context)
    segments = split(line, context)
    drafted = await gather(complete_drafts(strategy.draft, segment, context) for segment in segments)
    drafts = await gather(strategy.repair(draft, context) for own in drafted for draft in own)
    outputs = await restore_outputs(line, drafts, context)
    return await report(request, line, drafts, outputs, context)
