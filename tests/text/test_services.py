"""A mock for each way in which real services depart from OpenAI's plainest behaviour."""

import json
import re
from itertools import pairwise

import pytest

import acworld_env as acw
from acworld_env.llm import service as service_module
from acworld_env.llm.completions import read_completion, without_thinking
from acworld_env.llm.refusals import too_long
from tests.text.scripted_service import completion, refusal, service
from tests.text.test_runner import expert, first, next_call, run


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(service_module, "_FIRST_PAUSE", 0)


@pytest.fixture(scope="module")
def well_behaved(tmp_path_factory):
    with service(expert) as (url, _):
        (row,) = run(url, tmp_path_factory.mktemp("plain")).rows
    assert row["score"] == 1
    return row


def answers(request):
    return [message for message in request["messages"] if message["role"] == "assistant"]


def calls(request):
    return [call for answer in answers(request) for call in answer["tool_calls"]]


def expert_with(request, **fields):
    body = expert(request)
    body["choices"][0]["message"] |= fields
    return body


def deepseek(request):
    thoughts = [answer.get("reasoning_content") for answer in answers(request)]
    if thoughts != [f"thought {turn}" for turn in range(len(thoughts))]:
        return refusal("The reasoning_content in the thinking mode must be passed back")
    return expert_with(request, reasoning_content=f"thought {len(thoughts)}")


def gemini(request):
    signature = {"google": {"thought_signature": "abc"}}
    if any(call.get("extra_content") != signature for call in calls(request)):
        return refusal("Function call is missing a thought_signature")
    body = expert(request)
    body["choices"][0]["message"]["tool_calls"][0] |= {"extra_content": signature, "id": ""}
    return body


def groq(request):
    if any("reasoning" in answer for answer in answers(request)):
        return refusal("'messages.2' : property 'reasoning' is unsupported")
    return expert_with(request, reasoning="Hmm.")


def openai_reasoning(request):
    if "max_tokens" in request:
        return refusal("Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
    return expert(request) if request["max_completion_tokens"] == 6000 else 400


def tgi(request):
    if not all(isinstance(call["function"]["arguments"], str) for call in calls(request)):
        return 422
    name, arguments = next_call(request)
    return expert_with(
        request, tool_calls=[{"id": 0, "function": {"name": name, "arguments": arguments}}]
    )


def encodes_twice(request):
    name, arguments = next_call(request)
    return completion((name, json.dumps(json.dumps(arguments))))


def mistral(request):
    thinking = {"type": "thinking", "thinking": [{"type": "text", "text": "Hmm."}]}
    parts = [thinking, {"type": "text", "text": "Next."}]
    if any(answer["content"] != parts for answer in answers(request)):
        return 422
    return expert_with(request, content=parts)


def vllm(request):
    if tokens(request) + request["max_tokens"] > 8192 + 2048:
        return refusal("'max_tokens' is too large. This model's maximum context length is 10240")
    return expert(request)


def gemma(request):
    if request["messages"][0]["role"] == "system":
        return refusal("System role not supported")
    return expert(request)


def older_protocol(request):
    if any(answer["content"] is None or "function_call" in answer for answer in answers(request)):
        return refusal("messages[2].content: Input should be a valid string", 422)
    name, arguments = next_call(request)
    call = {"name": name, "arguments": json.dumps(arguments)}
    return expert_with(request, tool_calls=None, function_call=call)


def tokens(request):
    return len(json.dumps(request)) // 4


def failing_choice(**fields):
    return {"choices": [{"message": {"role": "assistant", "content": ""}, **fields}]}


ERRORS_IN_200 = [
    {"error": {"message": "upstream is overloaded", "code": 502}},
    failing_choice(finish_reason="error", error={"message": "upstream is overloaded"}),
    failing_choice(finish_reason="insufficient_system_resource"),
    failing_choice(finish_reason=None),
    failing_choice(finish_reason="SAFETY"),
    failing_choice(finish_reason="cancelled"),
    {"choices": [{"message": {"error": "upstream is overloaded"}, "finish_reason": "stop"}]},
    {"choices": None, "base_resp": {"status_msg": "upstream is overloaded"}},
]


@pytest.mark.parametrize(
    "mock",
    [
        deepseek,
        gemini,
        groq,
        openai_reasoning,
        tgi,
        encodes_twice,
        mistral,
        vllm,
        gemma,
        older_protocol,
    ],
)
def test_the_result_is_that_of_a_well_behaved_service(tmp_path, well_behaved, mock):
    with service(mock) as (url, _):
        assert run(url, tmp_path, max_tokens=6000).rows == [well_behaved]


@pytest.mark.parametrize("failure", ERRORS_IN_200)
def test_an_error_inside_a_200_is_retried_and_never_kept(tmp_path, well_behaved, failure):
    with service(first(expert, failure, failure, expert, failure)) as (url, _):
        (row,) = run(url, tmp_path, retries=1).rows
        assert (row["stop_reason"], row["score"]) == ("service_error", None)
        assert ("overloaded" in row["error"]) == ("overloaded" in json.dumps(failure))
        assert run(url, tmp_path, retries=1).rows == [well_behaved]


def test_a_field_that_the_service_wants_is_named_and_can_be_given(tmp_path, well_behaved):
    def choosy(request):
        if request.get("reasoning_effort") != "none":
            return refusal("Function tools are not supported unless reasoning_effort is 'none'")
        return expert(request) if request.get("enable_thinking") is False else 400

    with service(choosy) as (url, _):
        assert "--reasoning-effort" in run(url, tmp_path).rows[0]["error"]
        assert "--extra-body" in run(url, tmp_path, reasoning_effort="none").rows[0]["error"]
        fields = {"reasoning_effort": "none", "extra_body": {"enable_thinking": False}}
        assert run(url, tmp_path, **fields).rows == [well_behaved]


def test_a_service_that_refuses_repeated_calls_is_sent_none(tmp_path):
    def dashscope(request):
        made = [call["function"] for call in calls(request)]
        if any(earlier == later for earlier, later in pairwise(made)):
            return refusal("Repetitive tool calls detected in the conversation history.")
        return completion(("wait", {}))

    with service(dashscope) as (url, requests):
        (row,) = run(url, tmp_path, max_turns=6).rows
    assert (row["stop_reason"], len(requests)) == ("turn_limit", 6 + 1)


def test_a_nested_list_sent_as_a_string_plays_as_the_list(tmp_path):
    def shopper(encode):
        def respond(request):
            if not answers(request):
                return completion(("supplier_search", {"store_type": "pet"}))
            found, _ = json.JSONDecoder().raw_decode(request["messages"][-1]["content"])
            emails = [supplier["email"] for supplier in found["suppliers"][:2]]
            return completion(("chatbox", {"uids": encode(emails), "content": "Hello"}))

        with service(respond) as (url, _):
            run(url, tmp_path / encode.__name__, env_id="ecom-365-paper", max_turns=2)
        (transcript,) = acw.replay(tmp_path / encode.__name__ / "0000.acw").transcripts.values()
        return transcript[-1]["content"].rpartition("[context")[0]

    reply = shopper(json.dumps)
    assert reply == shopper(list) and "error" not in reply


def reader(request):
    """Reads the guide at every turn, which fills any context."""
    return completion(("guide", {}), prompt_tokens=tokens(request))


def first_prompt_tokens(folder):
    with service(reader) as (url, requests):
        run(url, folder / "sizing", max_turns=1)
    return tokens(requests[0])


def test_an_overflow_drops_old_turns_and_a_new_window_strands_none(tmp_path):
    context = first_prompt_tokens(tmp_path) + 2500

    def small(request):
        if tokens(request) > context:
            return refusal("request exceeds the available context size, try increasing it")
        return reader(request)

    with service(first(*[small] * 20, 500, then=small)) as (url, requests):
        assert run(url, tmp_path, max_turns=30, retries=0).rows[0]["stop_reason"] == "service_error"
        (row,) = run(url, tmp_path, max_turns=30, window=context).rows
    assert (row["stop_reason"], row["turns"]) == ("turn_limit", 30)
    assert any(tokens(request) > context for request in requests)
    assert sum(tokens(request) <= context for request in requests) == 30 + 1


@pytest.mark.parametrize("complaint", ["prompt is too long", "Prompt 超长"])
def test_a_context_too_small_for_any_turn_is_named(tmp_path, complaint):
    with service(lambda _: refusal(complaint)) as (url, requests):
        (row,) = run(url, tmp_path).rows
    assert "larger context" in row["error"]
    assert len(requests) == 1


def test_no_answer_to_a_cut_prompt_is_played_and_the_remedy_works(tmp_path):
    context = first_prompt_tokens(tmp_path) + 2500

    def ollama(request):
        system, *rest = request["messages"]
        while tokens(request | {"messages": [system, *rest]}) > context and len(rest) > 1:
            del rest[0]
        whole = len(rest) + 1 == len(request["messages"])
        counted = min(context, tokens(request | {"messages": [system, *rest]}))
        return completion(("guide" if whole else "finish", {}), prompt_tokens=counted)

    with service(ollama) as (url, _):
        (row,) = run(url, tmp_path, max_turns=30).rows
        assert "cut the prompt" in row["error"]
        window = int(re.search(r"--window (\d+)", row["error"])[1])
        (row,) = run(url, tmp_path, max_turns=30, window=window).rows
    assert (row["stop_reason"], row["turns"]) == ("turn_limit", 30)


def test_a_gateway_whose_providers_count_differently_is_not_taken_to_cut(tmp_path):
    def gateway(request):
        share = 0.93 if len(answers(request)) % 2 else 1
        return completion(("look", {}), prompt_tokens=int(tokens(request) * share))

    with service(gateway) as (url, _):
        (row,) = run(url, tmp_path, max_turns=8).rows
    assert (row["stop_reason"], row["turns"]) == ("turn_limit", 8)


@pytest.mark.parametrize(
    "template",
    [
        "<think>DRAFT</think>\nANSWER",
        "DRAFT, perhaps.\n</think>\n```json\nANSWER\n```",
        "[THINK]DRAFT[/THINK]ANSWER<thinking>or DRAFT",
        "<|channel|>analysis<|message|>DRAFT<|end|><|channel|>final<|message|>ANSWER",
    ],
)
def test_json_drafted_while_thinking_is_not_played(tmp_path, well_behaved, template):
    def thinker(request):
        name, arguments = next_call(request)
        answer = json.dumps({"calls": [{"tool": name, "arguments": arguments}]})
        draft = json.dumps({"calls": [{"tool": "finish", "arguments": {}}]})
        return completion(content=template.replace("DRAFT", draft).replace("ANSWER", answer))

    with service(thinker) as (url, _):
        assert run(url, tmp_path, mode="prompt").rows == [well_behaved]


@pytest.mark.parametrize(
    ("opener", "closer"),
    [
        ("<|START_THINKING|>", "<|END_THINKING|>"),
        ("<|begin_of_thought|>", "<|end_of_thought|>"),
        ("<seed:think>", "</seed:think>"),
        ('<think effort="high">', "</think >"),
        ("<scratchpad>", "</scratchpad>"),
        ("<inner_monologue>", "</inner_monologue>"),
        ("analysis", "assistantfinal"),
        ("Here are my reasoning steps:", "[BEGIN FINAL RESPONSE]"),
    ],
)
def test_other_models_thinking_tags_are_known(opener, closer):
    assert without_thinking(f'{opener}{{"tool": "finish"}}{closer}{{"a": 1}}') == '{"a": 1}'


def test_only_the_spoken_parts_of_a_list_are_the_answer():
    parts = [
        {"type": "reasoning_text", "text": "draft"},
        {"text": "draft", "thought": True},
        {"type": None, "text": "an"},
        {"type": "output_text", "text": "swer"},
    ]
    assert read_completion(json.dumps(completion(content=parts))).content == "answer"


@pytest.mark.parametrize("key", ["parameters", "args"])
def test_arguments_under_another_key_are_played(tmp_path, well_behaved, key):
    def llama(request):
        name, arguments = next_call(request)
        return completion(content=json.dumps({"name": name, key: arguments}))

    with service(llama) as (url, _):
        assert run(url, tmp_path, mode="prompt").rows == [well_behaved]


def test_unfinished_thinking_is_no_answer_and_a_quoted_tag_is_text():
    assert without_thinking('<think>{"tool": "finish"}') == ""
    assert without_thinking('<think>x</think>{"message": "</think>"}') == '{"message": "</think>"}'


@pytest.mark.parametrize(
    "complaint",
    [
        "The input token count (1196265) exceeds the maximum number of tokens allowed (1048575)",
        "Input validation error: `inputs` tokens + `max_new_tokens` must be <= 4096",
        "Range of input length should be [1, 30720]",
        "This model's maximum prompt length is 131072",
        "Prompt contains 40000 tokens, too large for model with 32768 maximum context length",
        "Your request exceeded model token limit: 8192",
        "Prompt exceeds max length",
        "The conversation is longer than this model allows",
        "the max input characters is 20000",
    ],
)
def test_each_vendors_word_for_an_overflow_is_known_and_a_rate_limit_is_none(complaint):
    assert too_long(400, complaint)
    assert not too_long(429, complaint)
    assert not too_long(500, "context deadline exceeded")
    assert not too_long(200, f"Rate limit reached. {complaint}")
