// A valid file of each text format, spelled as we write it.
#pragma once

#include <string_view>

namespace hybrid_mt::tests {

inline constexpr std::string_view kArpa =
    "\\data\\\nngram 1=6\nngram 2=3\nngram 3=2\n\n"
    "\\1-grams:\n-2\t<unk>\t0\n-99\t<s>\t-0.5\n-1\t</s>\t0\n"
    "-0.5\ta\t-0.25\n-0.75\tb\t-0.125\n-1.5\tc\t0\n\n"
    "\\2-grams:\n-0.25\t<s> a\t-0.5\n-0.5\ta b\t-0.25\n-0.125\tb </s>\t0\n\n"
    "\\3-grams:\n-0.125\t<s> a b\n-0.25\ta b </s>\n\n\\end\\\n";

inline constexpr std::string_view kTables =
    "das haus ||| the house ||| 1 0.5 1 0.25 ||| 0-0 1-1 ||| 1 1 1 ||| |||\n"
    "das ||| that ||| 0.5 0.5 0.25 0.25 ||| 0-0 ||| 2 4 1 ||| |||\n"
    "das ||| the ||| 0.5 0.5 0.75 0.5 ||| 0-0 ||| 6 4 3 ||| |||\n"
    "\f"
    "das haus ||| the house ||| 0.6 0.2 0.2 0.6 0.2 0.2\n"
    "das ||| the ||| 0.5 0.25 0.25 0.5 0.25 0.25\n";

inline constexpr std::string_view kNplm =
    "\\config\nversion 1\nngram_size 3\ninput_vocab_size 10\noutput_vocab_size 5\n"
    "input_embedding_dimension 1\nnum_hidden 2\noutput_embedding_dimension 1\n"
    "activation_function rectifier\n\n"
    "\\input_embeddings\n1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n\n"
    "\\hidden_weights 1\n0.5\t-1\n0.25\t2\n\n\\hidden_biases 1\n0\n1\n\n"
    "\\hidden_weights 2\n1\t-0.5\n\n\\hidden_biases 2\n2\n\n"
    "\\output_weights\n1\n2\n3\n4\n5\n\n\\output_biases\n-1\n-2\n-3\n-4\n-5\n\n\\end\n"
    "\f<unk>\n<null>\n<s>\n</s>\ndas\n"
    "\f<unk>\n<null>\n<s>\n</s>\nthe\n";

}  // namespace hybrid_mt::tests
