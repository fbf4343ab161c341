"""Sending a task's items to the model: concurrently, within the budget, and losing nothing."""

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic

import tenacity
from pydantic_ai import Agent
from pydantic_ai import exceptions as errors
from pydantic_ai.usage import RunUsage

from nightwiki.config.model import ModelSettings
from nightwiki.ledger.nights import Usage
from nightwiki.ledger.statements import batches
from nightwiki.model.cleaning import without_secrets
from nightwiki.reading.reader import Unanswered
from nightwiki.reading.remote.providers import open_model
from nightwiki.reading.remote.spending import Budget
from nightwiki.reading.remote.task import Item, Reply, Result, Task

ATTEMPTS = 5
LONGEST_WAIT = 300
MOST_FAULTS_IN_A_ROW = 16
MOST_FAULTS_ONCE_ANSWERED = 128
"""Enough to halve a full request down to its items, so that they are blamed and in the end set aside."""
OVER_BUDGET = Unanswered("tonight's budget is spent", budget=True)

_PASSING = (
    errors.ModelRateLimitError,
    errors.ModelUnavailableError,
    errors.ModelServerError,
    errors.ModelConnectionError,
)
_back_off = tenacity.wait_exponential_jitter(max=60)


@dataclass
class Asker:
    settings: ModelSettings
    secrets: Mapping[str, str]
    budget: Budget
    outage: Unanswered | None = None
    """Once the model is found to be away, nothing more is sent in this step."""
    faults: int = 0
    answered: bool = False

    def ask(
        self, task: Task[Item, Result, Reply], items: Sequence[Item], share: float = 1.0
    ) -> Iterator[Result | Unanswered]:
        """One result for each item, in order. `share` is how much of the night's budget this may use."""
        # In waves, so that the caller stores what has been paid for before more is asked.
        for wave in batches(task.pack(items), max(4, 2 * self.settings.concurrency)):
            requests = [[items[index] for index in batch] for batch in wave]
            for results in asyncio.run(_Wave(self, task, share).run(requests)):
                yield from results


class _Wave(Generic[Item, Result, Reply]):
    def __init__(self, asker: Asker, task: Task[Item, Result, Reply], share: float) -> None:
        self.asker, self.task, self.share = asker, task, share
        settings = asker.settings
        self.slots = asyncio.Semaphore(settings.concurrency)
        self.agent = Agent(
            open_model(settings, asker.secrets),
            output_type=task.reply,
            instructions=task.instructions,
            retries=1,
            model_settings={"timeout": settings.timeout, "max_tokens": settings.max_tokens},
        )

    async def run(self, requests: list[list[Item]]) -> list[list[Result | Unanswered]]:
        async with self.agent:
            return await asyncio.gather(*map(self._answer, requests))

    async def _answer(self, items: list[Item]) -> list[Result | Unanswered]:
        reply = await self._request(self.task.prompt(items))
        half = len(items) // 2
        if reply is OVER_BUDGET and half:
            return await self._answer(items[:half]) + [OVER_BUDGET] * (len(items) - half)
        if isinstance(reply, Unanswered) and not reply.own_fault:
            return [reply] * len(items)
        results = {} if isinstance(reply, Unanswered) else self.task.read(items, reply)
        self._count(answered=bool(results))
        if results:
            missing = [item for index, item in enumerate(items) if index not in results]
            again = iter(await self._answer(missing) if missing else ())
            return [results[index] if index in results else next(again) for index in range(len(items))]
        if half:
            # Halving finds the one item that spoils a request, and cures a reply that was too long.
            first, second = await asyncio.gather(self._answer(items[:half]), self._answer(items[half:]))
            return first + second
        return [reply if isinstance(reply, Unanswered) else Unanswered("the model's reply left it out", own_fault=True)]

    def _count(self, *, answered: bool) -> None:
        self.asker.faults = 0 if answered else self.asker.faults + 1
        self.asker.answered |= answered
        if self.asker.faults >= (MOST_FAULTS_ONCE_ANSWERED if self.asker.answered else MOST_FAULTS_IN_A_ROW):
            self.asker.outage = Unanswered(f"{self.asker.settings.name} keeps giving replies that cannot be used")

    async def _request(self, prompt: str) -> Reply | Unanswered:
        asker, expected, usage = self.asker, self.task.estimate(prompt), RunUsage()
        async with self.slots:
            if asker.outage:
                return asker.outage
            if not asker.budget.hold(expected, self.share):
                return OVER_BUDGET
            retrying = tenacity.AsyncRetrying(
                retry=tenacity.retry_if_exception(_may_pass),
                wait=_wait,
                stop=tenacity.stop_after_attempt(ATTEMPTS),
                reraise=True,
            )
            try:
                result: Any = await retrying(self.agent.run, prompt, usage=usage)
                reply: Reply = result.output
            except Exception as error:  # SDKs raise their own kinds too, and none may lose the other requests
                why = explain(error, asker.settings.name, asker.secrets)
                asker.outage = asker.outage if why.own_fault else why
                return why
            finally:
                asker.budget.settle(expected, Usage(usage.requests, usage.input_tokens, usage.output_tokens))
            return reply


def explain(error: Exception, model: str, secrets: Mapping[str, str]) -> Unanswered:
    match error:
        case errors.ContentFilterError():
            return Unanswered("the model refused it", own_fault=True)
        case errors.OutputTokenLimitExceeded():
            return Unanswered("the reply was cut off; raise [model] max_tokens", own_fault=True)
        case errors.ModelContextWindowExceededError():
            return Unanswered("it is too long for the model", own_fault=True)
        case errors.UnexpectedModelBehavior():
            return Unanswered("the model's reply was not valid", own_fault=True)
        case errors.ModelAuthenticationError():
            return Unanswered(f"{model} did not accept the key")
        case errors.ModelNotFoundError():
            return Unanswered(f"{model} was not found; check [model] name and base_url")
        case errors.ModelRateLimitError() | errors.ModelQuotaExceededError():
            return Unanswered(f"{model} is over its rate limit or quota")
        case errors.ModelTimeoutError():
            return Unanswered(f"{model} did not answer in time; see [model] timeout")
        case errors.ModelConnectionError():
            return Unanswered(f"{model} could not be reached")
    detail = without_secrets(" ".join(str(error).split()), secrets)[:300]
    # Some providers turn away a request for its content with a plain 400.
    return Unanswered(f"{model} failed: {detail}", own_fault=getattr(error, "status_code", None) == 400)


def _may_pass(error: BaseException) -> bool:
    lasting = isinstance(error, errors.ModelQuotaExceededError)
    return isinstance(error, _PASSING) and not lasting and (error.retry_after or 0) <= LONGEST_WAIT


def _wait(state: tenacity.RetryCallState) -> float:
    asked: float | None = getattr(state.outcome and state.outcome.exception(), "retry_after", None)
    return _back_off(state) if asked is None else asked
