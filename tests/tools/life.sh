#!/usr/bin/env bash
# check, adjust, resampling and show --strip.
# shellcheck disable=SC2016 source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"
here=$(realpath "$(dirname "$0")")

# instrument FIRST STEP COUNT GAIN OFFSET: the same 80 samples, on any axis.
instrument() {
    awk -v first="$1" -v step="$2" -v count="$3" -v gain="$4" -v offset="$5" "$generator"' BEGIN { printf "sample"
        for (j = 0; j < count; j++) printf ",%g", first + j * step
        print ",water,fat,kind"
        for (i = 1; i <= 80; i++) { fat[i] = 5 + 30 * uniform(); water[i] = 80 - fat[i] + 9 * uniform() }
        for (i = 1; i <= 80; i++) {
            printf "S%d", i
            for (j = 0; j < count; j++) {
                w = first + j * step
                x = fat[i] / 50 * exp(-(w - 930) ^ 2 / 300) + water[i] / 90 * exp(-(w - 970) ^ 2 / 300)
                printf ",%.5f", gain * x + offset + uniform() / 1000
            }
            printf ",%.3f,%.3f,%s\n", water[i] + uniform() / 5, fat[i] + uniform() / 5, (fat[i] > 20 ? "rich" : "lean")
        } }'
}

# rows FILE FIRST LAST
rows() {
    sed -n "1p;$(($2 + 1)),$(($3 + 1))p" "$1"
}

# calibrate FLAG...: old.csv, and model.fsel from its first 50 rows.
calibrate() {
    instrument 900 2 51 1 0 >old.csv
    rows old.csv 1 50 >training.csv
    exits 0 fit training.csv --features 900:1000 --validation-folds none --output model.fsel "$@"
}

# is_accurate MODEL TABLE: fat is within 0.5 in every row.
is_accurate() {
    exits 0 predict "$1" "$2"
    sed '1s/fat/measured/' "$2" | paste -d, - out >joined
    holds joined 'abs(v["fat"] - v["measured"]) < 0.5'
}

test_check_passes_a_sound_model_and_measures_a_bias() {
    linear_table >exact.csv
    edit exact.csv 'NR > 1 { $4 += (NR % 2 - 0.5) / 1e6 }'
    exits 0 fit exact.csv --response y --method pls --output model.fsel
    cp exact.csv new.csv
    edit new.csv 'NR > 1 { $4 -= 3 }'
    exits 0 check model.fsel new.csv --report page.html
    awk '$1 == "y" && ($2 - 3) ^ 2 + ($5 - 3) ^ 2 + ($11 - 1) ^ 2 < 1e-10 && / 0 of 40 / { found = 1 } END { exit !found }' out ||
        complain "the figures are not those of a bias of 3"
    has out 'FAILS (p < 0.001)' 'Adjusting would help' 'RMSEP from 3.000'
    has page.html 'Check of the model for y' '<svg' '5% level' 'Adjusting would help'
    exits 0 check model.fsel exact.csv --report page.html
    has out 'needs no adjusting'
    lacks out FAILS
    exits 2 check model.fsel new.csv --report new.csv
    exits 2 check model.fsel new.csv --report model.fsel
}

test_check_doubts_an_error_far_below_that_of_the_calibration() {
    replicated_noise | awk 'NR % 3 == 2 || NR == 1' >t.csv
    exits 0 fit t.csv --response y --method pls --components 20 --draws 1 --output model.fsel
    exits 0 check model.fsel t.csv
    has out 'If the model was fitted on these rows'
}

test_check_tells_scatter_from_what_adjusting_removes() {
    calibrate --response fat --method pls
    rows old.csv 51 80 >new.csv
    edit new.csv 'NR > 1 { $54 += NR % 2 - 0.5 }'
    exits 0 check model.fsel new.csv
    has out 'worse than at calibration: SEP.' 'The error is scatter'
    lacks out 'Adjusting would help'
}

test_check_takes_the_responses_that_the_table_has() {
    calibrate --response water --response fat
    rows old.csv 51 80 | cut -d, -f1-52,54 >new.csv
    edit new.csv 'NR == 4 { $53 = "" }'
    exits 0 check model.fsel new.csv --exclude S80
    has err 'no column for water' 'left out 1 row'
    has out 'Data:  28 rows'
    exits 3 adjust model.fsel new.csv --output adjusted.fsel
    has err 'no column of reference values for water' '--master'
    sed '1s/water,fat/moisture,oil/' old.csv >renamed.csv
    exits 3 check model.fsel renamed.csv
    exits 2 check model.fsel renamed.csv --response oil
    exits 0 check model.fsel renamed.csv --response moisture --response oil
}

test_check_of_a_classifier_has_the_confusion_matrix_and_the_auc() {
    class_table >classes.csv
    exits 0 fit classes.csv --class kind --validation-folds none --output model.fsel
    grep -v pork classes.csv | sed '2s/beef/VEAL/' >new.csv
    exits 0 check model.fsel new.csv --report page.html
    grep -Eq '^  veal +1 +0 +20$' out || complain "the matrix lacks the mislabelled row"
    has out 'AUC 0.9'
    has page.html 'Confusion matrix'
    sed '2s/beef/lamb/' classes.csv >new.csv
    exits 3 check model.fsel new.csv
    has err 'line 2' '"lamb" is none of the model'
}

test_adjust_from_paired_spectra_or_reference_values() {
    calibrate --response fat
    instrument 900 2 51 1.2 0.3 >new.csv
    rows new.csv 21 30 >standards.csv
    exits 0 adjust model.fsel standards.csv --master old.csv --output adjusted.fsel
    has out 'Standards: 10, measured on both' 'limits had to widen'
    is_accurate adjusted.fsel new.csv
    exits 0 adjust model.fsel standards.csv --output once.fsel
    is_accurate once.fsel new.csv
    exits 0 adjust adjusted.fsel standards.csv --output adjusted.fsel
    same once.fsel adjusted.fsel
    exits 0 show adjusted.fsel
    has out 'adjusted from 10 standards with reference values'
}

test_standards_pair_by_name_or_else_in_order() {
    calibrate --response fat --method pls
    instrument 900 2 51 1.2 0.3 >new.csv
    rows new.csv 1 11 >standards.csv
    { head -n 1 old.csv && sed 1d old.csv | sort -r; } >shuffled.csv
    exits 0 adjust model.fsel standards.csv --master shuffled.csv --exclude S3 --output named.fsel
    cut -d, -f2- standards.csv >unnamed.csv
    rows old.csv 1 11 >master.csv
    exits 0 adjust model.fsel unnamed.csv --master master.csv --exclude 'line 4' --output ordered.fsel
    same named.fsel ordered.fsel
    exits 3 adjust model.fsel unnamed.csv --master old.csv --output a.fsel
    has err 'has 11 rows, but old.csv has 80'
    rows shuffled.csv 1 11 >master.csv
    exits 3 adjust model.fsel unnamed.csv --master master.csv --output a.fsel
    has err 'do not match their master rows'
    grep -v '^S5,' old.csv >master.csv
    exits 3 adjust model.fsel standards.csv --master master.csv --output a.fsel
    has err 'lacks the standard "S5"'
    exits 2 adjust model.fsel standards.csv --master master.csv --output master.csv
}

test_adjust_names_a_wrong_standard_and_refuses_too_few() {
    calibrate --response fat --method pls
    instrument 900 2 51 1.2 0.3 >new.csv
    rows new.csv 1 10 >standards.csv
    edit standards.csv '$1 == "S4" { $54 *= 10 }'
    exits 0 adjust model.fsel standards.csv --output adjusted.fsel
    has out 'contradict it: S4'
    is_accurate adjusted.fsel new.csv
    rows new.csv 1 3 >standards.csv
    exits 3 adjust model.fsel standards.csv --output few.fsel
    has err 'at least 4 different standards'
    exits 2 adjust model.fsel new.csv
    has err '--output'
}

test_a_classifier_is_adjusted_from_paired_spectra() {
    calibrate --class kind --method pls
    instrument 900 2 51 1.2 0.3 >new.csv
    rows new.csv 1 10 >standards.csv
    exits 2 adjust model.fsel standards.csv --output adjusted.fsel
    has err '--master'
    exits 0 adjust model.fsel standards.csv --master old.csv --output adjusted.fsel
    exits 0 check adjusted.fsel new.csv
    has out 'AUC 1.00'
}

test_each_command_resamples_and_says_so() {
    calibrate --response fat --method pls
    instrument 1004.5 -3 35 1 0 >new.csv
    is_accurate model.fsel new.csv
    has err 'its 35 wavelengths from 902.5 to 1004.5 are resampled' 'falls short of 2 columns' '2.5%'
    exits 0 check model.fsel new.csv
    has err resampled
    instrument 1004.5 -3 35 0.9 0.1 >new.csv
    rows new.csv 1 10 >standards.csv
    exits 0 adjust model.fsel standards.csv --master old.csv --output adjusted.fsel
    has err resampled
    is_accurate adjusted.fsel new.csv
    lacks err resampled
    exits 0 adjust adjusted.fsel standards.csv --master old.csv --output again.fsel
    same adjusted.fsel again.fsel
    exits 3 adjust model.fsel standards.csv --master new.csv --output again.fsel
    has err 'not on the axis that the model was fitted on'
    instrument 905 3 35 1 0 >short.csv
    exits 3 predict model.fsel short.csv
    has err 'cannot be resampled' 'by 5% of'
}

# Release 1.0 fitted that file: fsel fit training.csv --response fat --features 900:1000 --method pls
test_a_model_with_no_axis_takes_one_from_its_names() {
    instrument 899 3 36 1 0 >new.csv
    is_accurate "$here/first-release.fsel" new.csv
    has err 'are resampled'
}

test_tables_as_spreadsheets_and_instruments_save_them() {
    calibrate --response fat --method pls
    instrument 899.5 1.5 70 1.2 0.3 >new.csv
    rows new.csv 1 10 >standards.csv
    exits 0 adjust model.fsel standards.csv --output plain.fsel
    { printf '\357\273\277Export of 3 March\r\n' && tr ',.' ';,' <standards.csv | sed 's/$/\r/'; } >european.csv
    exits 0 adjust model.fsel european.csv --output european.fsel
    same plain.fsel european.fsel
    awk -F, '{ for (j = 1; j <= NF; j++) line[j] = line[j] (NR > 1 ? "\t" : "") $j }
        END { for (j = 1; j < NF; j++) print line[j] }' standards.csv >columns.txt
    exits 0 adjust model.fsel columns.txt --transpose --output columns.fsel
    same plain.fsel columns.fsel
    { cat standards.csv && sed 1d standards.csv; } >twice.csv
    edit twice.csv '{ $75 = NR == 1 ? "w" : $1 != "S2" }'
    exits 0 check plain.fsel twice.csv --weights w
    has out 'Data:  18 rows of 9 samples'
}

test_suggested_standards_span_the_table() {
    printf 'id,a,y\n' >line.csv
    for i in 4 0 9 1 8 5 2 7 3 6 11; do echo "N$i,$i,$((2 * i + i % 2))"; done >>line.csv
    exits 0 fit line.csv --response y --features a --method pls --validation-folds none --output model.fsel
    exits 0 adjust model.fsel line.csv --suggest 3
    [ "$(xargs <out)" = 'N11 N0 N5' ] || complain "not the two ends and then the middle"
}

test_a_stripped_model_is_smaller_and_exports() {
    calibrate --response fat --method pls
    exits 0 show model.fsel --strip --output small.fsel
    [ "$(wc -c <small.fsel)" -lt "$(wc -c <model.fsel)" ] || complain "it is no smaller"
    exits 0 show model.fsel --c-array --strip --name m
    mv out direct.c
    exits 0 show small.fsel --c-array --name m
    same out direct.c
    exits 0 show small.fsel
    exits 2 show model.fsel --strip --output model.fsel
    exits 2 show model.fsel --output copy.fsel
}

test_a_model_without_names_takes_no_wavelength_for_a_column_number() {
    instrument 0 1 51 1 0 | cut -d, -f2-52 >numbered.csv
    calibrate --response fat --method lasso
    exits 0 show model.fsel --strip --output small.fsel
    exits 3 predict small.fsel numbered.csv
    has err 'no names for its columns' 'x0 to x50'
    cut -d, -f2-52 old.csv >t.csv
    edit t.csv 'NR == 1 { for (j = 1; j <= NF; j++) $j = "x" j }'
    exits 3 predict small.fsel t.csv
    edit t.csv 'NR == 1 { for (j = 1; j <= NF; j++) $j = "x" (j - 1) }'
    cut -d, -f54 old.csv | paste -d, t.csv - >named.csv
    is_accurate small.fsel named.csv
}

test_check_blames_a_spoilt_scan_and_not_its_reference_value() {
    calibrate --response fat --method pls
    rows old.csv 51 80 >new.csv
    edit new.csv '$1 == "S60" { for (j = 15; j < 20; j++) $j += 0.3 }'
    exits 0 check model.fsel new.csv
    has out 'Worth measuring again, since the features are unusual and fat is missed: S60'
    lacks out 'Worth checking'
}

test_check_sets_a_classifiers_old_figures_beside_the_new() {
    class_table >t.csv
    exits 0 fit t.csv --class kind --method pls --draws 1 --output model.fsel
    exits 0 check model.fsel t.csv
    has out 'At calibration, on held-out samples: AUC'
    lacks out 'do not show'
    edit t.csv 'NR > 1 { $4 = NR <= 22 ? "beef" : NR <= 43 ? "pork" : "veal" }'
    exits 0 check model.fsel t.csv
    has out 'do not show that the model tells the classes apart'
}

test_adjust_says_when_a_sparse_model_comes_to_read_more() {
    calibrate --response fat --max-features 3
    instrument 900 2 51 1.05 0.01 | rows /dev/stdin 51 62 >standards.csv
    exits 0 adjust model.fsel standards.csv --output new.fsel
    has err 'reads 51 columns, where the old one read'
    exits 0 show model.fsel
    local fields
    fields=$(sed -n 's/.*must be measured: \(.*\)\./\1/p' out | awk -F', ' '{ for (i = 1; i <= NF; i++) printf "%d,", ($i - 896) / 2 }')
    cut -d, -f"${fields}54" standards.csv >few.csv
    exits 0 adjust model.fsel few.csv --output new.fsel
    lacks err 'where the old one read'
    is_accurate new.fsel few.csv
}

run_tests
