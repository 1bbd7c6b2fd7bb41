"""The functions that make environments name their options, and must keep in step with the classes."""

import inspect

import pytest

from daifugo_env import env, parallel_env
from daifugo_env.envs import DaifugoEnv, aec, parallel, sb3, vector
from daifugo_env.envs.one_seat import OneSeatEnv


def defaults(function):
    parameters = inspect.signature(function).parameters.values()
    return {each.name: each.default for each in parameters if each.kind is not each.VAR_KEYWORD}


class Reached(Exception):
    pass


@pytest.mark.parametrize(
    ("function", "module", "inner"),
    [
        (env, aec, DaifugoEnv),
        (parallel_env, parallel, DaifugoEnv),
        (vector.make_vector_env, vector, OneSeatEnv),
        (sb3.make_vec_env, sb3, vector.make_vector_env),
    ],
)
def test_each_option_is_named_with_its_default_and_is_passed_on(function, module, inner, monkeypatch):
    options = defaults(inner)
    options.pop("autoreset_mode", None)  # which a VecEnv fixes
    assert options.items() <= defaults(function).items()

    def note(*arguments, **keywords):
        raise Reached(inspect.signature(inner).bind(*arguments, **keywords).arguments)

    monkeypatch.setattr(module, inner.__name__, note)
    given = {name: object() for name in options if name != "rules"}
    with pytest.raises(Reached) as reached:
        function(**given)
    assert given.items() <= reached.value.args[0].items()
