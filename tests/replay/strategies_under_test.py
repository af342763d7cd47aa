"""Classes such as a user would write."""


class LastOnly:
    def build_context(self, system_prompt, history, max_context_length, get_token_count):
        return [{"role": "system", "content": system_prompt}, history[-1]]


class Spy(LastOnly):
    seen = []  # noqa: RUF012

    def build_context(self, system_prompt, history, max_context_length, get_token_count):
        self.seen.append((history, max_context_length))
        return super().build_context(system_prompt, history, max_context_length, get_token_count)


class Failing:
    def build_context(self, system_prompt, history, max_context_length, get_token_count):
        raise KeyError("oops")
